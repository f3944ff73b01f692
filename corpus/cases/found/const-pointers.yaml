about: Below sm_90, ptxas records up to two `.ptr .const` parameters as such. With a third, all become global.
tags: [parameters]
matrix:
  form:
    two: {third: .global, space: const}
    three: {third: .const, space: global}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u64 .ptr .const a, .param .u64 .ptr .const b, .param .u64 .ptr ${form.third} c) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{name: k, parameters: [{space: "${form.space}"}, {space: "${form.space}"}, {space: global}]}]
