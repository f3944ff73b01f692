about: >
  Global memory is the sum of two sections. Relocatable cubins give those private types, one of which has no bytes in the
  file, and Mercury sections overlap them.
tags: [resources, cubin]
matrix:
  arch: [sm_80, sm_100]
  type: {executable: {options: []}, relocatable: {options: [-c]}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .global .align 4 .b8 blank[100000];
    .visible .global .align 4 .u32 filled[3] = {1, 2, 3};
    .visible .global .attribute(.managed) .align 4 .u32 managed = 4;
    .visible .const .align 4 .u32 table[5] = {5, 6, 7, 8, 9};
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", options: "${type.options}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      cubin: {elf_type: "${type}", global_bytes: 100016, virtual_architecture: 80}
      target: ${arch}
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: [], shared_bytes: 0}]
      functions: []
