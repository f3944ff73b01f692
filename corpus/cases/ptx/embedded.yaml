about: PTX in a data section ends where its text ends. Nothing that ptxas accepts cuts it short.
tags: [hidden, host, ptx]
matrix:
  text:
    attribute-first: .attribute(.managed) .global .u32 g;
    escape-in-comment: "// \e[1m bold"
    control-in-string: ".file 1 \"a\x01b\""
    control-z: "\x1a"
  after:
    c-string: {piece: {text: "\0more\0"}}
    rust-string: {piece: {text: src/main.rs}}
    binary: {piece: {hex: 01 02 7f}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry first() { ret; }
    ${text}
    .visible .func helper() { ret; }
    .file 2 "k.cu"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: [-c], output: accepted.cubin}
  - elf: {sections: [{name: .rodata, parts: [k.ptx, "${after.piece}"]}], output: program.so}
expect:
  objects: [{kind: ptx, location: {declared: false}, kernels: [{name: first}], functions: [{name: helper}]}]
  coverage: {payloads: complete, kernels: complete}
