about: >
  On sm_90 this kernel has V2 records and ends below 4,352 bytes, with no hidden parameter. Its last record is turned into
  one that says nothing of parameters, and must not pass for a hidden one.
origin: morluto/rea#6624
tags: [parameters, hidden-parameters]
class: damaged
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .u8 a, .param .align 256 .b8 b[4100]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: 04 45 0c 00}, nth: 1}, write: {hex: 04 1c}, output: lost.cubin}
expect:
  objects:
    - kind: cubin
      limitations: [{code: inconsistent_parameters}]
      kernels: [{name: k, parameter_bytes: 4340, parameter_count: null}]
