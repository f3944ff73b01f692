about: >
  One kernel's name begins or ends the other's, and Mercury repeats each under a longer section name. Matching section
  names by substring mixes or doubles their parameters.
tags: [cubin, mercury]
matrix:
  arch: {sm_90: {mercury: false}, sm_100: {mercury: true}}
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .u8 a) { ret; }
    .visible .entry kk(.param .u16 a) { ret; }
    .visible .entry reserved(.param .u32 a) { ret; }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      cubin: {mercury: "${arch.mercury}"}
      kernels:
        - {name: reserved, parameters: [{size: 4}], shared_bytes: 0}
        - {name: kk, parameters: [{size: 2}]}
        # The size of .text.k in the section table of cuobjdump -elf, without Mercury's copy.
        - {name: k, parameters: [{size: 1}], code_bytes: 256}
      functions: []
