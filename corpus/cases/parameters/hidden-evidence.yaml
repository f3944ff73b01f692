about: What a cubin shows of hidden parameters, on each side of the total from which ptxas writes V2 records anyway.
tags: [parameters, hidden-parameters]
matrix:
  kernel:
    small: {list: ".param .u8 a, .param .u64 b", arch: sm_80, bytes: 16, hidden: false}
    at-the-limit: {list: ".param .u8 a, .param .b8 b[4350], .hidden .param .u8 h", arch: sm_80, bytes: 4352, hidden: true}
    at-the-limit-of-sm_90: {list: ".param .u8 a, .param .b8 b[3822], .hidden .param .u8 h", arch: sm_90, bytes: 3824, hidden: true}
    large-without-room: {list: ".param .u8 a, .param .b8 b[5000]", arch: sm_80, bytes: 5001, hidden: false}
    large-with-padding: {list: ".param .u8 a, .param .align 8 .b8 b[5000]", arch: sm_80, bytes: 5008, hidden: null}
    large-with-hidden: {list: ".param .u8 a, .hidden .param .b8 h[7], .param .b8 b[5000]", arch: sm_80, bytes: 5008, hidden: null}
    large-only-to-ptxas: {list: ".param .u8 a, .param .align 256 .b8 b[4100]", arch: sm_90, bytes: 4340, hidden: null}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(${kernel.list}) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${kernel.arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{name: k, parameter_bytes: "${kernel.bytes}", parameter_count: 2, has_hidden_parameters: "${kernel.hidden}"}]
