about: The kernel's symbol cannot be read, and so nothing owns its records. Both are faults to report.
tags: [cubin]
class: damaged
matrix:
  fault:
    table-outside: {at: {section_header: .symtab, offset: 24}, write: {u64: 0x400000000000}}
    # The kernel's symbol is the last.
    name: {at: {section: .symtab, offset: -24}, write: {u32: 0x7000}}
    section: {at: {section: .symtab, offset: -18}, write: {u16: 0x7000}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: "${fault.at}", write: "${fault.write}", output: damaged.cubin}
oracle_differs:
  - {field: objects.kernels, reason: cuobjdump lists a kernel that it calls "(null)"., when: {fault: name}}
  - {field: objects.kernels, reason: cuobjdump does not check that a kernel's symbol has code., when: {fault: section}}
expect:
  objects: [{kind: cubin, limitations: [{code: malformed_cubin}, {code: malformed_cubin}]}]
  coverage: {payloads: partial, kernels: partial}
