about: Every directive of PTX that has no case of its own, in one module. None of them makes or changes a kernel.
tags: [shapes, ptx, directives]
matrix:
  form: {ptx: {first: k, last: last}, cubin: {first: last, last: k}}
files:
  k.ptx: |
    .version 9.0
    .target sm_90
    .address_size 64
    .file 1 "k.cu", 1700000000, 1234
    .pragma "nounroll";
    .common .global .align 8 .u32 common;
    .visible .const .f32 floats[2] = {0f3F800000, 1.5};
    .global .v2 .f64 vector = {0d3FF0000000000000, 1e3};
    .global .u64 addresses[2] = {generic(common), common + 4};
    .global .u8 masked[2] = {0xFF(common), 0xFF00(common)};
    .global .texref image;
    .global .surfref surface;
    .visible .func (.param .b32 r) callee(.param .b32 a) { ret; }
    .visible .func (.param .b32 r) alias(.param .b32 a);
    .alias alias, callee;
    .visible .func preserving() .abi_preserve 8 .abi_preserve_control 2 { ret; }
    .visible .func stop() .noreturn { trap; }
    .visible .entry k(.param .u64 p, .param .u32 n) {
        .reg .b64 %p;
        .reg .b32 %r<3>;
        .reg .v4 .f32 %v;
        .reg .pred %q;
        .reg .f16x2 %h;
        .local .u32 own;
        .shared .u32 tile;
        .loc 1 2 3
        ld.param.u64 %p, [p];
        ld.param.u32 %r0, [n];
        .loc 1 4 5, function_name name, inlined_at 1 2 3
        {
            .param .b32 a;
            .param .b32 r;
            st.param.b32 [a], %r0;
            signature: .callprototype (.param .b32 _) _ (.param .b32 _);
            call (r), %p, (a), signature;
            callees: .calltargets callee;
            call (r), %p, (a), callees;
        }
        labels: .branchtargets one, two;
        brx.idx %r0, labels;
    one:
        .pragma "nounroll";
        trap;
    two:
        ret;
    }
    .section .debug_str { name: .b8 102, 0 }
    .section .debug_loc { }
    .visible .entry last(.param .u32 a, .param .u64 b) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels: [{name: "${form.first}", linkage: global, parameter_count: 2}, {name: "${form.last}", linkage: global, parameter_count: 2}]
