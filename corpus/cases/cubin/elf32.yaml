about: ptxas 11.8 can still write 32-bit ELF, whose headers and symbols have another layout. Later versions refuse.
tags: [cubin, abi7, legacy]
matrix:
  build:
    sm_52: {ptxas: "11.8.89", arch: sm_52, refusal: null}
    sm_80: {ptxas: "11.8.89", arch: sm_80, refusal: null}
    "12.9.86": {ptxas: "12.9.86", arch: sm_80, refusal: "'32' is not defined"}
files:
  k.ptx: |
    .version 7.8
    .target sm_52
    .address_size 32
    .visible .entry k(.param .u8 a, .param .u32 b) { ret; }
steps:
  - ptxas: {version: "${build.ptxas}", input: k.ptx, arch: "${build.arch}", options: [-m32], output: k.cubin}
producer_refuses: ${build.refusal}
expect:
  objects:
    - kind: cubin
      target: ${build.arch}
      cubin: {abi: 7, elf_bits: 32}
      kernels: [{name: k, parameters: [{offset: 0, size: 1}, {offset: 4, size: 4}]}]
