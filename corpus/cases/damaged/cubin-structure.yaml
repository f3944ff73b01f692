about: A cubin with one field of its ELF tables or notes out of range. cuobjdump mostly takes damage for absence.
tags: [cubin]
class: damaged
matrix:
  fault:
    abi-9: {at: 8, write: {u8: 9}, code: unknown_abi}
    abi-6: {at: 8, write: {u8: 6}, code: unknown_abi}
    table-outside: {at: 40, write: {u64: 0x400000000000}, code: malformed_cubin}
    table-entry-size: {at: 58, write: {u16: 8}, code: malformed_cubin}
    table-too-long: {at: 60, write: {u16: 0x7000}, code: malformed_cubin}
    names-index: {at: 62, write: {u16: 0x7000}, code: malformed_cubin}
    symbols-lost: {at: {section_header: .symtab, offset: 4}, write: {u32: 1}, code: malformed_cubin}
    code-outside: {at: {section_header: .text.k, offset: 32}, write: {u64: 0xffffffffffffff00}, code: malformed_cubin}
    note-size: {at: {section: .note.nv.cuinfo, offset: 4}, write: {u32: 0x7000}, code: malformed_cubin}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: "${fault.at}", write: "${fault.write}", output: damaged.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: "${fault.code}"}]}]
  coverage: {payloads: partial, kernels: partial}
