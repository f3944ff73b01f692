about: The record version is chosen for each kernel by its total, so one cubin can hold both.
origin: morluto/rea#6624
tags: [parameters]
matrix:
  arch: {sm_80: {ptxas: "12.9.86"}, sm_100: {ptxas: "13.4.92"}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry large(.param .u32 n, .param .b8 a[2200], .param .b8 b[2200]) { ret; }
    .visible .entry small(.param .u32 n, .param .b8 a[2200]) { ret; }
steps:
  - ptxas: {version: "${arch.ptxas}", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      # ptxas puts the sections of later kernels first.
      kernels:
        - name: small
          parameters: [{offset: 0, size: 4, record: v1}, {offset: 4, size: 2200, record: v1}]
        - name: large
          parameters:
            - {offset: 0, size: 4, record: v2}
            - {offset: 4, size: 2200, record: v2}
            - {offset: 2204, size: 2200, record: v2}
