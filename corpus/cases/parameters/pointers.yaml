about: A pointer's space and its pointee's alignment share a word with its size, in other bits for V1 and V2.
tags: [parameters, pointers]
matrix:
  build:
    ptx: {form: ptx, arch: sm_80, tail: 4, const: const}
    v1: {form: cubin, arch: sm_80, tail: 4, const: const}
    v2: {form: cubin, arch: sm_80, tail: 8000, const: const}
    v1-sm_90: {form: cubin, arch: sm_90, tail: 4, const: global}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(
        .param .u64 plain,
        .param .u64 .ptr .align 8 generic,
        .param .u64 .ptr .global .align 256 global,
        .param .u32 .ptr .shared .align 2 shared,
        .param .u64 .ptr .const .align 16 constant,
        .param .u64 .ptr .local .align 4 local,
        .param .b8 tail[${build.tail}]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${build.arch}", output: k.cubin}
  - concat: {parts: "k.${build.form}", output: "fixture.${build.form}"}
expect:
  objects:
    - kind: ${build.form}
      kernels:
        - parameters:
            - {offset: 0, size: 8, space: null, pointee_alignment: null}
            - {offset: 8, size: 8, space: generic, pointee_alignment: 8}
            - {offset: 16, size: 8, space: global, pointee_alignment: 256}
            - {offset: 24, size: 4, space: shared, pointee_alignment: 2}
            - {offset: 32, size: 8, space: "${build.const}", pointee_alignment: 16}
            - {offset: 40, size: 8, space: local, pointee_alignment: 4}
            - {offset: 48, size: "${build.tail}", space: null}
