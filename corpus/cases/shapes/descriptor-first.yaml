about: >
  Entries in libraries from CUDA 11 have their descriptor at offset 64, so an identifier comes after it. This entry's two are
  swapped in that way.
tags: [shapes, container, header]
files:
  k.ptx: ".version 7.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80", id: unit.cu, options: -O2}], output: k.fatbin}
  - patch: {input: k.fatbin, at: 36, was: {u32: 72}, write: {u32: 64}, output: k.fatbin}
  - patch: {input: k.fatbin, at: 48, was: {u32: 64}, write: {u32: 72}, output: k.fatbin}
  - patch:
      input: k.fatbin
      at: 80
      was: [unit.cu, {zeros: 1}, {u32: 80}, {u32: 3}]
      write: [{u32: 80}, {u32: 3}, unit.cu, {zeros: 1}]
      output: k.fatbin
expect:
  objects: [{kind: ptx, target: sm_80, header: {identifier: unit.cu, options: -O2}, kernels: [{name: k, parameter_bytes: 4}]}]
