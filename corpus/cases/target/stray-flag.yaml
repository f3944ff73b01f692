about: In ABI 7, flag 0x800 means `a` for SM 90 alone. A shipped sm_61 cubin has it set, and is plain.
tags: [target, cubin, abi7, shipped-shape]
files:
  k.ptx: |
    .version 7.8
    .target sm_61
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "11.8.89", input: k.ptx, arch: sm_61, output: k.cubin}
  - patch: {input: k.cubin, at: 48, was: {u16: 0x053d}, write: {u16: 0x0d3d}, output: flagged.cubin}
expect:
  objects: [{kind: cubin, target: sm_61, kernels: [{name: k}]}]
