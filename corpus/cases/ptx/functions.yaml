about: A .func is never a kernel. Its return list comes before its name, and its parameters follow looser rules.
tags: [ptx, functions]
matrix:
  text:
    no-list: .func f { ret; }
    returns: .func (.param .b32 r) f(.param .b32 a) { ret; }
    registers: .func (.reg .b32 r) f(.reg .b32 a) { ret; }
    unsized-array: .func f(.param .b32 n, .param .align 8 .b8 rest[]) { ret; }
    noreturn: .func f() .noreturn { trap; }
    attribute: .visible .func .attribute(.unified(1, 2)) f() { ret; }
    declared-first: ".func f();\n.func f() { ret; }"
    alias: ".visible .func f() { ret; }\n.visible .func other();\n.alias other, f;"
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    ${text}
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      payload_target: sm_90
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels:
        - {name: k, linkage: global, parameter_bytes: 0, parameters: []}
      functions: [{name: f}]
