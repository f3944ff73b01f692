about: ptxas 13.5 can put the section table at an offset that is no multiple of 8, which breaks readers that cast pointers.
tags: [cubin, mercury]
files:
  k.ptx: |
    .version 8.8
    .target sm_100a
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: sm_100a, output: k.cubin}
  # This changes nothing. It fails if e_shoff is no longer the unaligned value.
  - patch: {input: k.cubin, at: 40, was: {u64: 0xc12}, write: "", output: fixture.cubin}
expect:
  objects: [{kind: cubin, target: sm_100a, kernels: [{name: k}]}]
