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
  objects:
    - kind: ptx
      payload_target: sm_80
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels:
        - {name: first, linkage: global, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, space: null}]}
        - {name: second, linkage: global, parameter_bytes: 0, parameters: [], max_threads: null, min_blocks: null}
      functions: []
