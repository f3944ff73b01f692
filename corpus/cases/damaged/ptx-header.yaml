about: nvFatbin packs PTX without checking its header. Version 12.9 even drops the first line, and with it `.version`.
tags: [ptx, container]
class: damaged
matrix:
  fault:
    first-line-dropped: {nvfatbin: "12.9.82", target: .target sm_80, code: malformed_ptx}
    no-target: {nvfatbin: "13.4.92", target: "", code: malformed_ptx}
    semicolon: {nvfatbin: "13.4.92", target: .target sm_80;, code: malformed_ptx}
    unknown-option: {nvfatbin: "13.4.92", target: ".target sm_80, turbo", code: unknown_directive}
files:
  k.ptx: ".version 8.8\n${fault.target}\n.address_size 64\n.visible .entry kernel() { ret; }\n"
steps:
  - nvfatbin: {version: "${fault.nvfatbin}", options: ["-64", -compress=false], add: [{ptx: k.ptx, arch: "80", id: kernel}], output: damaged.fatbin}
expect:
  objects: [{kind: ptx, target: sm_80, limitations: [{code: "${fault.code}"}], kernels: [{name: kernel}]}]
