about: One parameter of a given size.
matrix:
  size: [16]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 4 .b8 p[${size}]) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects: [{kernels: [{name: k, parameter_bytes: "${size}"}]}]
