about: A kernel's records, or its mark as a kernel, are gone. What is left still shows that it has parameters.
tags: [cubin, parameters]
class: damaged
matrix:
  fault:
    section-cut: {at: {section_header: .nv.info.k, offset: 32}, write: {u64: 28}, code: inconsistent_parameters}
    section-retyped: {at: {section_header: .nv.info.k, offset: 4}, write: {u32: 0x700000ee}, code: malformed_cubin}
    total-changed: {at: {section: .nv.info.k, find: {hex: 03 19 04 00}, offset: 2}, write: {u16: 8}, code: inconsistent_parameters}
    entry-bit-cleared: {at: {section: .symtab, offset: -19}, write: {u8: 0}, code: malformed_cubin}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: "${fault.at}", write: "${fault.write}", output: damaged.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: "${fault.code}"}]}]
  coverage: {payloads: partial, kernels: partial}
