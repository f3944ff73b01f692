about: A pointee's alignment goes up to 2 GiB. Records hold its logarithm, beside the space and the size.
tags: [values, parameters, pointers]
matrix:
  build: {ptx: {form: ptx, tail: 1}, v1: {form: cubin, tail: 1}, v2: {form: cubin, tail: 8000}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(
        .param .u64 .ptr .global .align 128 a,
        .param .u64 .ptr .shared .align 32768 b,
        .param .u64 .ptr .align 65536 c,
        .param .u64 .ptr .global .align 2147483648 d,
        .param .b8 tail[${build.tail}]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${build.form}", output: "fixture.${build.form}"}
expect:
  objects:
    - kind: ${build.form}
      kernels:
        - parameters:
            - {offset: 0, size: 8, record: "${build}", space: global, pointee_alignment: 128}
            - {offset: 8, size: 8, space: shared, pointee_alignment: 32768}
            - {offset: 16, size: 8, space: generic, pointee_alignment: 65536}
            - {offset: 24, size: 8, space: global, pointee_alignment: 2147483648}
            - {offset: 32, size: "${build.tail}"}
