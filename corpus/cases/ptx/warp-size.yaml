about: WARP_SZ is the integer 32 wherever an integer may stand, and `call` and `_` are names.
tags: [ptx, parameters, syntax]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 9.4
    .target sm_80
    .address_size 64
    .visible .entry call(.param .b8 _[WARP_SZ]) .maxntid WARP_SZ, 2 .language "ptx", 3 .maxnreg WARP_SZ { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: call, parameter_bytes: 32, max_threads: [32, 2, 1], max_registers: 32}]}]
