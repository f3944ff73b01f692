about: >
  Where V2 records need no other cause, or there is no record, a hidden parameter at the end looks exactly like a lost record.
  sm_90 aligns addresses, so there a kernel can be large to ptxas and still end below 4,352 bytes.
origin: morluto/rea#6624
tags: [parameters, hidden-parameters]
matrix:
  kernel:
    large: {list: ".param .b8 a[4352], .hidden .param .u8 h", arch: sm_80, bytes: 4353, read: [{size: 4352}]}
    near-large-on-sm_90: {list: ".param .b8 a[3824], .hidden .param .u8 h", arch: sm_90, bytes: 3825, read: [{size: 3824}]}
    alone: {list: ".hidden .param .u64 h", arch: sm_80, bytes: 8, read: null}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(${kernel.list}) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${kernel.arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      limitations: [{code: inconsistent_parameters}]
      kernels:
        - {name: k, parameter_bytes: "${kernel.bytes}", parameters: "${kernel.read}", parameter_count: null, has_hidden_parameters: null}
