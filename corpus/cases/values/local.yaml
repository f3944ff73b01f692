about: Static local memory on both sides of each width, up to the 512 KiB that a GPU gives a thread. Each kernel has its own copy.
tags: [values, resources, cubin, legacy]
matrix:
  size: [248, 256, 32768, 65528, 65536, 524288]
files:
  k.ptx: |
    .version 2.3
    .target sm_20
    .address_size 64
    .local .align 8 .b8 array[${size}];
    .entry before { ret; }
    .entry k(.param .u64 out) {
        .reg .u64 %o, %p;
        ld.param.u64 %o, [out];
        mov.u64 %p, array;
        add.u64 %p, %p, %o;
        st.local.u64 [array], %o;
        ld.local.u64 %p, [%p];
        st.global.u64 [%o], %p;
        ret;
    }
    .entry after { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{name: after, local_bytes: "${size}"}, {name: k, local_bytes: "${size}", parameter_bytes: 8}, {name: before, local_bytes: "${size}"}]
