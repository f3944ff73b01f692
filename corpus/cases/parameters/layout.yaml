about: Each parameter starts at the next multiple of its alignment, and there is no tail padding. PTX and cubin agree.
tags: [parameters, alignment]
matrix:
  second:
    u8: {text: .u8 b, offset: 1, size: 1, end: 2}
    s16: {text: .s16 b, offset: 2, size: 2, end: 4}
    f16: {text: .f16 b, offset: 2, size: 2, end: 4}
    f32: {text: .f32 b, offset: 4, size: 4, end: 8}
    f64: {text: .f64 b, offset: 8, size: 8, end: 16}
    b128: {text: .b128 b, offset: 16, size: 16, end: 32}
    bytes: {text: ".b8 b[5]", offset: 1, size: 5, end: 6}
    words: {text: ".u32 b[3]", offset: 4, size: 12, end: 16}
    v2-array: {text: ".v2 .u32 b[2]", offset: 8, size: 16, end: 24}
    v4-array: {text: ".v4 .u16 b[3]", offset: 8, size: 24, end: 32}
    align-16: {text: ".align 16 .b8 b[3]", offset: 16, size: 3, end: 19}
    align-cannot-lower: {text: .align 1 .u64 b, offset: 8, size: 8, end: 16}
    align-of-pointee: {text: .u32 .align 16 b, offset: 4, size: 4, end: 8}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u8 a, .param ${second.text}) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          linkage: global
          parameter_count: 2
          parameter_bytes: ${second.end}
          parameters:
            - {ordinal: 0, offset: 0, size: 1}
            - {ordinal: 1, offset: "${second.offset}", size: "${second.size}"}
