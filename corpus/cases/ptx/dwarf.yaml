about: Before ISA 2.0, debug data is in @@DWARF statements. They are tokens like the rest, and a line break does not end one.
tags: [ptx, syntax]
matrix:
  text:
    lines: "@@DWARF .byte 0x2b, 0x00\n@@DWARF .4byte .debug_abbrev\n"
    continued: "@@DWARF .byte 0x2b,\n0x00\n"
    kernel-on-the-line: "@@DWARF .byte 0x2b "
files:
  k.ptx: |
    .version 1.4
    .target sm_13
    @@DWARF .section .debug_info, "", @progbits
    ${text}.entry k(.param .u32 a) { exit; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, kernels: [{name: k, parameter_bytes: 4}]}]
