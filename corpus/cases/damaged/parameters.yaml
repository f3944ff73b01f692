about: Parameter records that do not add up. A record under the id of another known attribute is lost without a trace but this.
origin: morluto/rea#6624
tags: [cubin, parameters]
class: damaged
matrix:
  record: {v1: {head: 04 17 0c 00, tail: 8}, v2: {head: 04 45 0c 00, tail: 8000}}
  fault:
    # The records run from the last parameter to the first. Each has its ordinal at 8 and its offset at 10.
    last-lost: {nth: 1, offset: 1, write: {u8: 0x1c}}
    middle-lost: {nth: 2, offset: 1, write: {u8: 0x1c}}
    first-lost: {nth: 3, offset: 1, write: {u8: 0x1c}}
    ordinal-twice: {nth: 2, offset: 8, write: {u16: 0}}
    ordinal-skipped: {nth: 1, offset: 8, write: {u16: 3}}
    overlap: {nth: 2, offset: 10, write: {u16: 2}}
    past-the-end: {nth: 1, offset: 10, write: {u16: 16}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u32 a, .param .u32 b, .param .b8 c[${record.tail}]) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch:
      input: k.cubin
      at: {section: .nv.info.k, find: {hex: "${record.head}"}, nth: "${fault.nth}", offset: "${fault.offset}"}
      write: ${fault.write}
      output: damaged.cubin
expect:
  objects: [{kind: cubin, limitations: [{code: inconsistent_parameters}], kernels: [{name: k}]}]
  coverage: {payloads: partial, kernels: partial}
