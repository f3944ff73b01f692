about: The module's constant bank on both sides of each width. ptxas allows 65,536 bytes, which is one too many for 16 bits.
tags: [values, resources, cubin]
matrix:
  size: [255, 256, 32767, 32768, 65535, 65536]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .const .b8 table[${size}] = {1};
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      cubin: {global_bytes: 0, constant_banks: [{bank: 3, bytes: "${size}"}]}
      kernels: [{name: k, parameter_bytes: 4, constant_banks: [{bank: 0}]}]
