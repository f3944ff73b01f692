about: A group whose table of members contradicts its size or its payload. A count that is too low hides a member.
tags: [container, group]
class: damaged
matrix:
  fault:
    count-high: {at: 80, was: 2, write: 0xffffffff, objects: {repeat: 2, item: {limitations: [{code: malformed_entry}]}}}
    count-low: {at: 80, was: 2, write: 1, objects: [{limitations: [{code: malformed_entry}, {code: unaccounted_bytes}]}]}
    table-outside: {at: 84, was: 168, write: 0x7000, objects: {repeat: 2, item: {limitations: [{code: malformed_entry}]}}}
    member-outside:
      at: 172
      was: 80
      write: 0x7000
      objects: [{kernels: [{name: a}]}, {limitations: [{code: malformed_entry}, {code: unaccounted_bytes}], kernels: null}]
    data: {at: 248, was: 0xfd2fb528, write: 0, objects: {repeat: 2, item: {limitations: [{code: decompression_failed}], kernels: null}}}
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry b() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-concat], add: [{ptx: a.ptx, arch: "80"}, {ptx: b.ptx, arch: "80"}], output: k.fatbin}
  - patch: {input: k.fatbin, at: "${fault.at}", was: {u32: "${fault.was}"}, write: {u32: "${fault.write}"}, output: damaged.fatbin}
expect:
  objects: ${fault.objects}
  coverage: {payloads: partial, kernels: partial}
