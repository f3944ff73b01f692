about: A local array counts as stack, not as local memory. Until it is linked, a relocatable cubin has no stack size.
tags: [resources, cubin]
matrix:
  arch: [sm_80, sm_100]
  build:
    executable: {options: [], bytes: 256}
    relocatable: {options: [-c], bytes: 0}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u64 out, .param .u64 index) {
        .local .align 8 .b8 array[256];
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
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", options: "${build.options}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${arch}
      cubin: {elf_type: "${build}"}
      kernels:
        - {name: k, parameters: [{offset: 0, size: 8}, {offset: 8, size: 8}], stack_bytes: "${build.bytes}", local_bytes: 0, shared_bytes: 0}
