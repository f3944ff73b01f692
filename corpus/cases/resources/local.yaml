about: >
  Static local memory comes only from a module-level .local, which PTX allowed up to 2.3. Below sm_90 that also makes ptxas
  write ELF ABI version 2, in the layout of its usual version.
tags: [resources, cubin, legacy]
matrix:
  ptxas: {"11.8.89": {usual: 7}, "13.4.92": {usual: 8}}
  arch: {sm_80: {abi: 2}, sm_90: {abi: "${ptxas.usual}"}}
files:
  k.ptx: |
    .version 2.3
    .target sm_20
    .address_size 64
    .local .align 8 .b8 array[64];
    .entry k(.param .u64 out, .param .u64 index) {
        .reg .u64 %o, %i, %p, %v;
        ld.param.u64 %o, [out];
        ld.param.u64 %i, [index];
        mov.u64 %p, array;
        add.u64 %p, %p, %i;
        st.local.u64 [array], %o;
        ld.local.u64 %v, [%p];
        st.global.u64 [%o], %v;
        ret;
    }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects: [{kind: cubin, target: "${arch}", cubin: {abi: "${arch.abi}"}, kernels: [{name: k, local_bytes: 64}]}]
