about: A kernel ends at the brace that matches its first, whatever stands before or in its body.
tags: [ptx, syntax]
matrix:
  rest:
    pragma-before-body: .pragma "nounroll"; { ret; }
    min-blocks: .maxntid 64 .minnctapersm 2 { ret; }
    nested-blocks: "{ { { ret; } } }"
    vector-operand: "{ .reg .b32 a, b; .reg .b64 c; mov.b64 c, {a, b}; ret; }"
    brace-in-comment: "{ /* } */ ret; // }\n}"
    brace-in-string: '{ .pragma "}"; ret; }'
    call-prototype: "{ shape: .callprototype (.param .b32 _) _ (.param .b64 _); ret; }"
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry first(.param .u32 n) ${rest}
    .visible .entry second() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, kernels: [{name: first, parameter_count: 1}, {name: second, parameter_count: 0}]}]
