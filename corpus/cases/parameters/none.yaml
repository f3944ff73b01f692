about: A kernel without parameters has no parameter records at all. Its count is 0, and not unknown.
tags: [parameters]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry no_list { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: no_list, parameter_bytes: 0, parameter_count: 0, parameters: []}]}]
