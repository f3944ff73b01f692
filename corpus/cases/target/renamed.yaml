about: sm_101 became sm_110 in CUDA 13, whose ptxas assembles the old name for the new target.
tags: [target, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_101
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: sm_110, output: k.cubin}
expect:
  objects: [{kind: cubin, target: sm_110, kernels: [{name: k}]}]
