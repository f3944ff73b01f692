about: A sampler with initial values and a test of a reference's type add records to the module's section, among those of registers and stack.
tags: [shapes, cubin, attributes]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80, texmode_independent
    .address_size 64
    .global .texref image;
    .global .samplerref nearest = {addr_mode_0 = clamp_to_border, filter_mode = nearest, force_unnormalized_coords = 1};
    .visible .entry k(.param .u64 p, .param .u32 n) {
        .reg .b64 %p;
        .reg .pred %q;
        .reg .b32 %n, %a, %b, %c;
        ld.param.u64 %p, [p];
        ld.param.u32 %n, [n];
        tex.1d.v4.u32.s32 {%n, %a, %b, %c}, [image, nearest, {%n}];
        istypep.texref %q, %p;
        selp.u32 %n, %n, 2, %q;
        st.global.u32 [%p], %n;
        ret;
    }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: k, parameters: [{offset: 0, size: 8}, {offset: 8, size: 4}]}], functions: []}]
