about: >
  An offset above 32,767. ptxas counts its limit from offset 0, but on sm_90 it aligns the address, which starts at 0x210. So
  the first parameter is at 1024 - 0x210.
tags: [values, parameters, alignment]
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .align 1024 .b8 a[32763], .param .u8 b) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{name: k, parameter_bytes: 33260, parameters: [{offset: 496, size: 32763}, {offset: 33259, size: 1, record: v2}]}]
