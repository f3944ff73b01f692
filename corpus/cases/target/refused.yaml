about: PTX for one architecture assembles for that one alone, and PTX for a family stays in its family.
tags: [target, refusal]
matrix:
  pair:
    90a-for-90: {ptx: sm_90a, real: sm_90, words: cannot be compiled for}
    90a-for-100: {ptx: sm_90a, real: sm_100, words: future architecture}
    100f-for-120: {ptx: sm_100f, real: sm_120, words: different SM-family}
    newer-for-older: {ptx: sm_90, real: sm_80, words: higher than}
files:
  k.ptx: |
    .version 8.8
    .target ${pair.ptx}
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: "${pair.real}", output: k.cubin}
producer_refuses: ${pair.words}
