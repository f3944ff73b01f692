about: Options that make ptxas add an attribute record, or another kind of section. Every such record must be known.
tags: [cubin, attributes]
matrix:
  option:
    annotations: [--compiler-annotations]
    stack-protector: [--device-stack-protector=true]
    sanitizer: [--sanitize=memcheck]
    errors-at-exit: [--make-errors-visible-at-exit]
    load-cache: [--force-load-cache=cg]
    relocations: [--preserve-relocs]
    position-independent: [--position-independent-code=true]
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .u64 p) {
        .local .align 8 .b8 array[64];
        .reg .u64 %p, %v;
        ld.param.u64 %p, [p];
        st.local.u64 [array], %p;
        ld.global.u64 %v, [%p];
        ld.local.u64 %v, [%v];
        st.global.u64 [%p], %v;
        ret;
    }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: sm_90, options: "${option}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: sm_90
      cubin: {unknown_records: [], toolkit: {major: 13, minor: 5}}
      kernels: [{name: k, linkage: global, parameter_bytes: 8, parameter_count: 1, parameters: [{offset: 0, size: 8}]}]
