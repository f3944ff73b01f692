about: Only PTX keeps .minnctapersm. A GPU holds up to 32 blocks, and ptxas merely warns of more.
tags: [values, resources, directives, ptx]
matrix:
  blocks: [16, 32, 256, 65536]
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k() .maxntid 32 .minnctapersm ${blocks} .maxnreg 24 { ret; }
    .visible .entry after() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      kernels:
        - {name: k, min_blocks: "${blocks}", max_threads: [32, 1, 1], max_registers: 24}
        - {name: after, min_blocks: null, max_threads: null, max_registers: null}
