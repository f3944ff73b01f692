about: Debug and line information add sections and relocations, and leave the kernel's signature as it is.
tags: [cubin, debug]
matrix:
  arch: {sm_80: {ptxas: "12.9.86"}, sm_120: {ptxas: "13.4.92"}}
  option: [lineinfo, g]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .file 1 "k.cu"
    .visible .entry k(.param .u32 n) {
        .loc 1 7 1
        ret;
    }
steps:
  - ptxas: {version: "${arch.ptxas}", input: k.ptx, arch: "${arch}", options: ["-${option}"], output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameters: [{offset: 0, size: 4}]}], functions: []}]
