about: 4,356 bytes of parameters are too many for ptxas 11.8. ptxas 12.9 takes them, with a V2 record.
origin: NVIDIA/cuda-samples#215
tags: [parameters, refusal]
matrix:
  ptxas:
    "11.8.89": {isa: "7.8", refusal: uses too much parameter space}
    "12.9.86": {isa: "8.1", refusal: null}
files:
  k.ptx: |
    .version ${ptxas.isa}
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 4 .b8 blob[4356]) { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_80, output: k.cubin}
producer_refuses: ${ptxas.refusal}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameters: [{offset: 0, size: 4356, record: v2}]}]}]
