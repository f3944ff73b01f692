about: >
  A stack on both sides of each width. A GPU gives a thread 512 KiB, and ptxas records any size below 2 GiB. The records of all kernels
  share one section, so the kernels around it have other sizes.
tags: [values, resources, cubin]
matrix:
  size: [248, 256, 4096, 32760, 32768, 65528, 65536, 524288, 16777216, 1073741824]
files:
  use.ptx: |
    .reg .u64 %o, %p;
    ld.param.u64 %o, [out];
    mov.u64 %p, array;
    add.u64 %p, %p, %o;
    st.local.u64 [array], %o;
    ld.local.u64 %p, [%p];
    st.global.u64 [%o], %p;
    ret;
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry before() { ret; }\n"
    - ".visible .entry k(.param .u64 out) { .local .align 8 .b8 array[${size}];\n"
    - file: use.ptx
    - "}\n.visible .entry after(.param .u64 out) { .local .align 8 .b8 array[24];\n"
    - file: use.ptx
    - "}\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels:
        - {name: after, stack_bytes: 24}
        - {name: k, stack_bytes: "${size}", shared_bytes: 0, local_bytes: 0}
        - {name: before, stack_bytes: 0}
