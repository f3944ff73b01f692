about: A cubin's target is the real one. The PTX's older target is recorded too, and must not be taken for it.
tags: [target, cubin]
matrix:
  ptxas: ["12.9.86", "13.4.92"]
  real: [sm_86, sm_120]
files:
  k.ptx: |
    .version 8.8
    .target sm_75
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "${real}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${real}
      cubin: {virtual_architecture: 75, elf_type: executable, global_bytes: 0}
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: [], shared_bytes: 0, stack_bytes: 0, local_bytes: 0, barriers: 0}]
