about: Recursion makes the stack unbounded, which 0xffffffff stands for. ptxas 12.9 writes 0 in its place.
tags: [resources, cubin]
matrix:
  ptxas: {"11.8.89": {stack: null}, "12.9.86": {stack: 0}, "13.5.37": {stack: null}}
files:
  k.ptx: |
    .version 7.8
    .target sm_80
    .address_size 64
    .global .u32 depth;
    .func descend() {
        .reg .u32 %n;
        .reg .pred %more;
        atom.global.dec.u32 %n, [depth], 99;
        setp.ne.u32 %more, %n, 0;
        @%more call descend;
        st.volatile.global.u32 [depth], %n;
        ret;
    }
    .visible .entry k() { call descend; ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: [{name: k, stack_bytes: "${ptxas.stack}"}]}]
