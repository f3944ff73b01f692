about: PTX as a string in read-only data, where cuobjdump sees no device code. It need not end with a NUL.
origin: Rust-GPU/rust-cuda#34
tags: [hidden, host, ptx]
matrix:
  neighbours:
    c-strings: {before: {text: "other\0"}, after: {text: "\0more\0"}}
    rust-strings: {before: {text: called unwrap on None}, after: {text: src/main.rs}}
files:
  k.ptx: |
    //
    // Generated
    //
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry add(.param .u64 a, .param .u32 n) { ret; }
steps:
  - elf: {sections: [{name: .rodata, parts: ["${neighbours.before}", k.ptx, "${neighbours.after}"]}], output: program.so}
expect:
  objects:
    - kind: ptx
      target: sm_80
      location: {section: .rodata, declared: false, container: null}
      kernels: [{name: add, parameter_bytes: 12}]
