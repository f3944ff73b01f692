about: PTX does not determine the offset of a parameter that is aligned above 16, or of any after it.
tags: [parameters, alignment, ptx]
matrix:
  align:
    16: {offsets: [{offset: 0}, {offset: 16}, {offset: 80}], end: 84, limitations: []}
    64: {offsets: [{offset: 0}, {offset: null}, {offset: null}], end: null, limitations: [{code: undetermined_offset}]}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u8 a, .param .align ${align} .b8 map[64], .param .u32 n) { ret; }
steps:
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      limitations: ${align.limitations}
      kernels: [{name: k, parameter_count: 3, parameter_bytes: "${align.end}", parameters: "${align.offsets}"}]
