about: A signature with padding in several places. ptxas writes the records last to first, and the bank's base varies by target.
tags: [parameters, alignment]
matrix:
  build:
    sm_52: {ptxas: "11.8.89", bank: 373}
    sm_80: {ptxas: "12.9.86", bank: 405}
    sm_90: {ptxas: "13.4.92", bank: 581}
    sm_120: {ptxas: "13.5.37", bank: 949}
files:
  k.ptx: |
    .version 7.8
    .target sm_52
    .address_size 64
    .visible .entry k(.param .u8 a, .param .u64 b, .param .u16 c, .param .f32 d, .param .u8 e,
                      .param .align 16 .b8 f[20], .param .s8 g) { ret; }
steps:
  - ptxas: {version: "${build.ptxas}", input: k.ptx, arch: "${build}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels:
        - parameter_bytes: 53
          parameter_count: 7
          constant_banks: [{bank: 0, bytes: "${build.bank}"}]
          parameters:
            - {ordinal: 0, offset: 0, size: 1}
            - {ordinal: 1, offset: 8, size: 8}
            - {ordinal: 2, offset: 16, size: 2}
            - {ordinal: 3, offset: 20, size: 4}
            - {ordinal: 4, offset: 24, size: 1}
            - {ordinal: 5, offset: 32, size: 20}
            - {ordinal: 6, offset: 52, size: 1}
