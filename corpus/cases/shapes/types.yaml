about: Every type that a kernel's parameter can have, alone, as an array and as a vector, each after one byte.
tags: [shapes, parameters, alignment]
matrix:
  type:
    b8: {size: 1, c: 2, d: 3, three: 3, e: 6, lanes: .v4, f: 8, vectors: 4, end: 12}
    u8: {size: 1, c: 2, d: 3, three: 3, e: 6, lanes: .v4, f: 8, vectors: 4, end: 12}
    s8: {size: 1, c: 2, d: 3, three: 3, e: 6, lanes: .v4, f: 8, vectors: 4, end: 12}
    b16: {size: 2, c: 4, d: 6, three: 6, e: 12, lanes: .v4, f: 16, vectors: 8, end: 24}
    u16: {size: 2, c: 4, d: 6, three: 6, e: 12, lanes: .v4, f: 16, vectors: 8, end: 24}
    s16: {size: 2, c: 4, d: 6, three: 6, e: 12, lanes: .v4, f: 16, vectors: 8, end: 24}
    f16: {size: 2, c: 4, d: 6, three: 6, e: 12, lanes: .v4, f: 16, vectors: 8, end: 24}
    b32: {size: 4, c: 8, d: 12, three: 12, e: 24, lanes: .v4, f: 32, vectors: 16, end: 48}
    u32: {size: 4, c: 8, d: 12, three: 12, e: 24, lanes: .v4, f: 32, vectors: 16, end: 48}
    s32: {size: 4, c: 8, d: 12, three: 12, e: 24, lanes: .v4, f: 32, vectors: 16, end: 48}
    f32: {size: 4, c: 8, d: 12, three: 12, e: 24, lanes: .v4, f: 32, vectors: 16, end: 48}
    b64: {size: 8, c: 16, d: 24, three: 24, e: 48, lanes: .v2, f: 64, vectors: 16, end: 80}
    u64: {size: 8, c: 16, d: 24, three: 24, e: 48, lanes: .v2, f: 64, vectors: 16, end: 80}
    s64: {size: 8, c: 16, d: 24, three: 24, e: 48, lanes: .v2, f: 64, vectors: 16, end: 80}
    f64: {size: 8, c: 16, d: 24, three: 24, e: 48, lanes: .v2, f: 64, vectors: 16, end: 80}
    b128: {size: 16, c: 32, d: 48, three: 48, e: 96, lanes: "", f: 112, vectors: 16, end: 128}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(
        .param .u8 a, .param .${type} b,
        .param .u8 c, .param .${type} d[3],
        .param .u8 e, .param ${type.lanes} .${type} f[1]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          parameter_bytes: ${type.end}
          parameters:
            - {offset: 0, size: 1}
            - {offset: "${type.size}", size: "${type.size}"}
            - {offset: "${type.c}", size: 1}
            - {offset: "${type.d}", size: "${type.three}"}
            - {offset: "${type.e}", size: 1}
            - {offset: "${type.f}", size: "${type.vectors}"}
