about: >
  More than 65,535 sections and symbols need the extended count and .symtab_shndx. One kernel lies in section 0xfff2, is stored
  directly, and so looks like SHN_COMMON. The first and last kernels are unlike the rest, so an index that wraps shows.
origin: morluto/rea#6600
tags: [cubin, large, values]
files:
  frame.ptx: |
    .reg .u64 %o, %p;
    ld.param.u64 %o, [out];
    mov.u64 %p, array;
    add.u64 %p, %p, %o;
    st.local.u64 [array], %o;
    ld.local.u64 %p, [%p];
    st.volatile.shared.u8 [tile], %p;
    ret;
  k.ptx:
    - ".version 7.7\n.target sm_80\n.address_size 64\n"
    - [".visible .entry first(.param .u64 out) { .shared .b8 tile[12]; .local .align 8 .b8 array[24];\n", {file: frame.ptx}, "}\n"]
    - repeat: {count: 21900, text: ".visible .entry k{i}(){ret;}\n"}
    - [".visible .entry last(.param .u64 out) { .shared .b8 tile[20]; .local .align 8 .b8 array[40];\n", {file: frame.ptx}, "}\n"]
steps:
  - ptxas: {version: "11.7.99", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=size], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects:
    - kind: cubin
      kernels:
        - {name: last, parameters: [{offset: 0, size: 8}], shared_bytes: 20, stack_bytes: 40}
        - {repeat: 21900, item: {}}
        - {name: first, parameters: [{offset: 0, size: 8}], shared_bytes: 12, stack_bytes: 24}
      functions: []
