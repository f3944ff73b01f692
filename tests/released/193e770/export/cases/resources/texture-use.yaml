about: A kernel that reads through a texture reference. Its resources are there, although cuobjdump fails on them below sm_90.
tags: [resources, textures, cubin]
matrix:
  arch: [sm_80, sm_90]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .global .texref image;
    .visible .entry k(.param .u64 out) {
        .reg .u64 %o;
        .reg .s32 %x, %r<4>;
        ld.param.u64 %o, [out];
        mov.u32 %x, %tid.x;
        tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [image, {%x}];
        st.global.s32 [%o], %r0;
        ret;
    }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", output: k.cubin}
oracle_differs:
  - {field: objects.kernels.registers, reason: -res-usage ends with an internal error., when: {arch: sm_80}}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameter_bytes: 8, shared_bytes: 0, stack_bytes: 0}]}]
