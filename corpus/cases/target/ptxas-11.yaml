about: Every target of ptxas 11.8. Its cubins have the toolkit's number in e_version, which strict ELF readers refuse.
origin: NVlabs/cuda-oxide#621
tags: [target, cubin, abi7]
matrix:
  sm: [35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90]
files:
  k.ptx: |
    .version 7.8
    .target sm_${sm}
    .address_size 64
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "11.8.89", input: k.ptx, arch: "sm_${sm}", output: k.cubin}
oracle_differs:
  - {field: objects, reason: Support for these targets was removed from cuobjdump., when: {sm: [35, 37]}}
expect:
  objects:
    - kind: cubin
      target: sm_${sm}
      payload_target: sm_${sm}
      target_consistency: unchecked
      cubin: {abi: 7, virtual_architecture: "${sm}", toolkit: {major: 11, minor: 8}, mercury: false}
      kernels:
        - {name: k, linkage: global, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, record: v1}],
           shared_bytes: 0, stack_bytes: 0, local_bytes: 0, barriers: 0, max_threads: null, required_threads: null}
      functions: []
