about: Statements that few compilers write and ptxas accepts. None adds a kernel, or hides the second.
tags: [ptx, syntax]
matrix:
  text:
    attribute-first: .attribute(.managed) .global .u32 g;
    common-attribute-first: .common .attribute(.managed) .global .u32 g;
    no-name: .global .u32;
    numbered-names: .align 8 .global .u32 g<3>, h;
    texture-initialiser: .global .texref t = {width = 1};
    metadata: '.metadata_section { .metadata 0 {"note", "first", "} .entry ghost"} }'
    prototype-before-variable: ".extern .func f(.param .u32 x)\n.global .b8 g[4];"
    prototype-before-kernel: .extern .func f(.param .u32 x)
    prototype-before-pragma: .extern .func f() .noreturn .pragma "nounroll";
    prototype-before-file: .extern .func f .file 1 "f.cu", 1339013327, 64118
    preserved-registers: .extern .func f() .abi_preserve 8 .abi_preserve_control 2;
    empty-source-section: .nv_intermediate_source_section { }
    control-z: "\x1a"
files:
  k.ptx: |
    .version 9.4
    .target sm_90
    .address_size 64
    .visible .entry first() { ret; }
    ${text}
    .visible .entry second() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, kernels: [{name: first}, {name: second}], functions: [], undefined: []}]
