about: Unusual ways to declare eight bytes that are aligned to 8. A leading zero makes a number octal.
tags: [ptx, parameters, syntax]
matrix:
  text:
    octal: .param .align 8 .b8 b[010]
    hexadecimal: .param .align 0x8 .b8 b[0x8]
    binary: .param .align 8 .b8 b[0b1000]
    unsigned: .param .align 8 .b8 b[8U]
    align-twice: .param .align 2 .align 8 .b8 b[8]
    align-first: .align 8 .param .b8 b[8]
    glued-pointer: .param.u64.ptr.global.align 64 b
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u8 a, ${text}) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  # This changes nothing. It fails unless ptxas too made the total 16.
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: "03 19"}, offset: 2}, was: {u16: 16}, write: "", output: k.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      payload_target: sm_80
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels:
        - {name: k, linkage: global, parameter_bytes: 16, parameters: [{offset: 0, size: 1}, {offset: 8, size: 8}]}
      functions: []
