about: Large parameters stop at 32,764 bytes, and need PTX 8.1 and a .target of sm_70, whatever the real target is.
tags: [parameters, refusal]
matrix:
  limit:
    size: {isa: "8.8", target: sm_80, size: 32765, words: too much parameter space}
    isa: {isa: "8.0", target: sm_80, size: 4353, words: 8.1 or later}
    target: {isa: "8.8", target: sm_61, size: 4353, words: sm_70 or higher}
files:
  k.ptx: |
    .version ${limit.isa}
    .target ${limit.target}
    .address_size 64
    .visible .entry k(.param .b8 blob[${limit.size}]) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
producer_refuses: ${limit.words}
