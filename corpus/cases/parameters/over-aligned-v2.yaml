about: On sm_90 a kernel can end at 4,352 bytes and still use V2 records, because its layout from 0 is larger.
tags: [parameters, alignment]
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .u8 a, .param .align 64 .b8 b[4304]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{parameter_bytes: 4352, parameters: [{offset: 0, record: v2}, {offset: 48, size: 4304, record: v2}]}]
