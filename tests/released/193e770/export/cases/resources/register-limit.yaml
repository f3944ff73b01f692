about: MAXREG_COUNT is the limit that ptxas was given. It is not the number of registers used.
tags: [resources, cubin]
matrix:
  limit: {255: {options: []}, 64: {options: [-maxrregcount=64]}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry limited() { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, options: "${limit.options}", output: k.cubin}
differ_only_in: [objects.kernels.max_registers]
expect:
  objects: [{kind: cubin, kernels: [{name: limited, max_registers: "${limit}"}]}]
