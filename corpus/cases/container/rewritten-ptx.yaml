about: Each version of nvFatbin rewrites PTX in its own way. The payload is never the input, and the kernels are the same.
tags: [container, ptx]
matrix:
  nvfatbin: ["12.9.82", "13.5.76"]
files:
  k.ptx: |
    // nvFatbin 12.9 drops this line, whatever it holds.
    .version 8.8
    .target   sm_80
    .address_size 64
    .file 1 "two  blanks.cu"
    /* .entry ghost()
       { ret; } */
    .visible .entry k(
        .param .u32 a,    // first
        .param .u64 b     // second
    ) { ret; }
steps:
  - nvfatbin: {version: "${nvfatbin}", options: [-compress=false], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: ptx, kernels: [{name: k, parameters: [{offset: 0, size: 4}, {offset: 8, size: 8}]}]}]
