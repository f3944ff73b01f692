about: >
  A section's name, type and flags contradict each other, or a kernel's symbol contradicts its sections. What a reader
  reports then depends on which of them it goes by.
tags: [cubin]
class: damaged
matrix:
  fault:
    info-type: {at: {section_header: .nv.info, offset: 4}, write: {u32: 1}}
    mercury-flag: {at: {section_header: .nv.shared.k, offset: 11}, write: {u8: 0x10}}
    shared-owner: {at: {section_header: .nv.shared.k, offset: 44}, write: {u32: 0}}
    # The kernel's symbol is the last but one.
    entry-bit: {at: {section: .symtab, offset: -43}, write: {u8: 0}}
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k() { .shared .u32 tile[16]; st.volatile.shared.u32 [tile], 1; ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_90, options: [-c], output: k.cubin}
  - patch: {input: k.cubin, at: "${fault.at}", write: "${fault.write}", output: damaged.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: malformed_cubin}]}]
  coverage: {payloads: partial, kernels: partial}
