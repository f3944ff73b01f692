about: The targets for which ptxas 12.9 writes ABI 7. The SM is bits 0-7 of e_flags; reading bits 8-15 turns sm_90 into 5.
origin: parca-dev/opentelemetry-ebpf-profiler#332
tags: [target, cubin, abi7]
matrix:
  sm: [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 90a]
files:
  k.ptx: |
    .version 8.8
    .target sm_${sm}
    .address_size 64
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: "sm_${sm}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: sm_${sm}
      payload_target: sm_${sm}
      cubin: {abi: 7, toolkit: {major: 12, minor: 9}, mercury: false}
      kernels:
        - {name: k, linkage: global, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, record: v1}],
           shared_bytes: 0, stack_bytes: 0, local_bytes: 0, barriers: 0, max_threads: null, required_threads: null}
      functions: []
