about: ptxas 13 leaves the `a` flag of e_flags clear and records the suffix in .nv.compat.
origin: llvm/llvm-project#159354
tags: [target, cubin, abi8, mercury]
matrix:
  ptxas: ["13.4.92", "13.5.37"]
  sm: [100, 103, 107, 110, 120, 121]
  suffix:
    plain: {asked: "", kept: ""}
    a: {asked: a, kept: a}
    f: {asked: f, kept: ""}
files:
  k.ptx: |
    .version 9.4
    .target sm_${sm}${suffix.asked}
    .address_size 64
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "sm_${sm}${suffix.asked}", output: k.cubin}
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
