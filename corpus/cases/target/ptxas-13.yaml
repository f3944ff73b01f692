about: ptxas 13 writes ABI 8 for the older targets too, so the SM says nothing about the layout of e_flags.
origin: llvm/llvm-project#159354
tags: [target, cubin, abi8]
matrix:
  ptxas: {"13.4.92": {minor: 4}, "13.5.37": {minor: 5}}
  sm: [75, 80, 86, 87, 88, 89, 90, 90a]
files:
  k.ptx: |
    .version 9.4
    .target sm_${sm}
    .address_size 64
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "sm_${sm}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: sm_${sm}
      payload_target: sm_${sm}
      cubin: {abi: 8, toolkit: {major: 13, minor: "${ptxas.minor}"}, mercury: false}
      kernels:
        - {name: k, linkage: global, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, record: v1}],
           shared_bytes: 0, stack_bytes: 0, local_bytes: 0, barriers: 0, max_threads: null, required_threads: null}
      functions: []
