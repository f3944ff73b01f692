about: From sm_100, ptxas 12.9 writes ABI 8, with the SM in bits 8-15 of e_flags and `a` as flag 0x08. No cubin can say `f`.
origin: llvm/llvm-project#149534
tags: [target, cubin, abi8, mercury]
matrix:
  sm: [100, 101, 103, 120, 121]
  suffix:
    plain: {asked: "", kept: ""}
    a: {asked: a, kept: a}
    f: {asked: f, kept: ""}
files:
  k.ptx: |
    .version 8.8
    .target sm_${sm}${suffix.asked}
    .address_size 64
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: "sm_${sm}${suffix.asked}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: sm_${sm}${suffix.kept}
      payload_target: sm_${sm}${suffix.kept}
      cubin: {abi: 8, virtual_architecture: "${sm}", mercury: true}
      kernels:
        - {name: k, linkage: global, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, record: v1}],
           shared_bytes: 0, stack_bytes: 0, local_bytes: 0, barriers: 0, max_threads: null, required_threads: null}
      functions: []
