about: >
  An entry's header size reaches over its own payload and the next header. Both payloads have one size, so every size
  still adds up, and the first kernel is gone.
tags: [container, header]
class: damaged
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry first_() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry second() { ret; }\n"
steps:
  - nvfatbin:
      version: "13.4.92"
      options: [-compress=false]
      add: [{ptx: a.ptx, arch: "80"}, {ptx: b.ptx, arch: "80"}]
      output: k.fatbin
  - patch: {input: k.fatbin, at: 20, was: {u32: 80}, write: {u32: 240}, output: damaged.fatbin}
expect:
  objects: [{kind: ptx, limitations: [{code: unaccounted_bytes}], kernels: [{name: second}]}]
  coverage: {payloads: partial, kernels: partial}
