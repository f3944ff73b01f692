about: Text that ptxas accepts between two kernels. None of it adds a kernel, or hides the second.
tags: [ptx, syntax]
matrix:
  text:
    line-comment: // .entry ghost() { ret; }
    block-comment: "/*\n.entry ghost() { ret; }\n*/"
    no-nesting: /* /* */
    no-continuation: // this comment ends here \
    opener-in-line-comment: // /*
    quote-in-comment: /* " */
    utf8-in-comment: // größer als ∞
    entry-in-string: .file 1 ".entry ghost() { ret; }"
    line-comment-in-string: .file 1 "a//b" .file 2 "c"
    opener-in-string: .file 1 "/*"
    no-escapes: .file 1 "a\"
    line-directive: '#line 5 "f.cu"'
    line-marker: '# 5 "f.cu"'
    pragma: .pragma "nounroll";
    external-kernel: .extern .entry elsewhere(.param .u32 n);
    forward-declaration: .visible .entry second();
    external-function: .extern .func (.param .b32 r) elsewhere(.param .b32 a);
    initialiser: ".global .u32 grid[2][2] = {{1, 2}, {3, 4}};"
    debug-section: .section .debug_str { .b8 107, 0 }
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry first() { ret; }
    ${text}
    .visible .entry second() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: [-c], output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      payload_target: sm_80
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels:
        - {name: first, linkage: global, parameter_bytes: 0, parameters: []}
        - {name: second, linkage: global, parameter_bytes: 0, parameters: []}
      functions: []
