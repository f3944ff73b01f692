about: An attribute record that is not understood, after the parameters. It is reported, and they are still read.
tags: [cubin, attributes]
class: damaged
matrix:
  fault:
    # EXIT_INSTR_OFFSETS is the last record, and MAXREG_COUNT is before it.
    unknown-id: {find: 04 1c 04 00, write: 04 8f, code: unknown_attribute}
    gap-in-the-table: {find: 04 1c 04 00, write: 04 47, code: unknown_attribute}
    unknown-short-record: {find: 03 1b ff 00, write: 03 ee, code: unknown_attribute}
    unexpected-format: {find: 03 1b ff 00, write: 01 1b, code: malformed_attribute}
    unknown-format: {find: 04 1c 04 00, write: 09 1c, code: malformed_attribute}
    length-outside: {find: 04 1c 04 00, write: 04 1c 00 70, code: malformed_attribute}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: "${fault.find}"}}, write: {hex: "${fault.write}"}, output: damaged.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: "${fault.code}"}], kernels: [{name: k, parameters: [{offset: 0, size: 4}]}]}]
  coverage: {payloads: partial, kernels: partial}
