about: >
  Layouts seen in shipped cubins, and not in a small one from ptxas: data after the section table, shared memory as
  PROGBITS, and 0xff for the note's index in e_flags. Each reads like the original.
tags: [cubin, shipped-shape]
matrix:
  shape:
    original: {tail: [], at: 0, write: ""}
    data-last: {tail: [{align: 8192}, {repeat: {count: 356, text: x}}], at: {section_header: .nv.constant0.k, offset: 24}, write: {u64: 8192}}
    shared-progbits: {tail: [], at: {section_header: .nv.shared.k, offset: 4}, write: {u32: 1}}
    note-index: {tail: [], at: 51, write: {u8: 0xff}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u32 n) { .shared .u32 tile[4]; st.volatile.shared.u32 [tile], 1; ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: [-c], output: k.cubin}
  - concat: {parts: [k.cubin, "${shape.tail}"], output: k.cubin}
  - patch: {input: k.cubin, at: "${shape.at}", write: "${shape.write}", output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, target: sm_80, kernels: [{name: k, parameter_bytes: 4, shared_bytes: 16}]}]
