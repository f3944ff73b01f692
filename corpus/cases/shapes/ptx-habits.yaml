about: >
  Ways to write one local kernel, whose second parameter is ten bytes at offset 8. Each undoes a habit that a small corpus lets a
  reader keep.
tags: [shapes, ptx, syntax]
matrix:
  text:
    comment-opens-with-slash: "/*/ .entry no() { ret; } */ .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
    comment-ends-in-stars: "/** .entry no() { ret; } **/ .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
    comment-opener-in-line-comment: "// /*\n.entry k(.param .u8 a, .param .align 8 .b8 b[10]) // */\n"
    line-comment-in-block: "/* // */ .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
    quote-in-comment: "// \"\n.entry k(.param .u8 a, /* \" */ .param .align 8 .b8 b[10])"
    marker-in-list: ".entry k(.param .u8 a,\n# 5 \"k.cu\"\n.param .align 8 .b8 b[10])"
    upper-hexadecimal: .entry k(.param .u8 a, .param .align 0X8 .b8 b[0xA])
    lower-hexadecimal: .entry k(.param .u8 a, .param .align 8 .b8 b[0xa])
    larger-align-first: .entry k(.param .u8 a, .param .align 8 .align 2 .b8 b[10])
    blanks-in-brackets: ".entry k ( .param .u8 a , .param .align 8 .b8 b [ 10 ] )"
    after-visible-variable: ".visible .global .u32 v; .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
    after-weak-table: ".weak .global .u32 v[2][2] = {{1, 2}, {3, 4}}; .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
    after-extern-variable: ".extern .shared .b8 v[]; .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
    after-prototype: ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 v); .entry k(.param .u8 a, .param .align 8 .b8 b[10])"
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n${text} { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  # This changes nothing. It fails unless ptxas too made the total 18.
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: "03 19"}, offset: 2}, was: {u16: 18}, write: "", output: k.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      kernels: [{name: k, linkage: local, parameter_bytes: 18, parameters: [{offset: 0, size: 1}, {offset: 8, size: 10}]}]
      functions: []
