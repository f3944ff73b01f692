about: A cubin above 10,000,000 bytes is compressed without being asked, here to a ten-thousandth of its size.
tags: [container, compression, large]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .global .b8 table[10000000] = {1};
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, compression: zstd, cubin: {global_bytes: 10000000}, kernels: [{name: k}]}]
