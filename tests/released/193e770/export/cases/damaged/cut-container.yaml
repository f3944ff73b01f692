about: A container that is cut short, in each of its parts. The entry before the cut is still read.
tags: [container, cut]
class: damaged
matrix:
  cut:
    between-entries: {at: {find: {hex: 01 00 01 01}, nth: 2}, rest: [], stray: []}
    in-header: {at: {find: {hex: 01 00 01 01}, nth: 2, offset: 20}, rest: [], stray: [{code: unaccounted_bytes}]}
    in-payload: {at: -24, rest: [{kind: ptx, inspection: partial}], stray: []}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}, {ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - truncate: {input: k.fatbin, at: "${cut.at}", output: damaged.fatbin}
expect:
  objects: [{kind: ptx, inspection: complete, kernels: [{name: k}]}, "${cut.rest}"]
  limitations: [{code: truncated}, "${cut.stray}"]
