about: >
  Hundreds of kernels, no two alike. Section and symbol indices pass 8 bits, and one that wraps gives a
  kernel another's parameters, shared memory or stack.
tags: [values, large]
matrix:
  build:
    sm_80: {number: "80"}
    sm_100: {number: "100"}
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - repeat:
        count: 260
        text: |
          .visible .entry k{i}(.param .u64 p, .param .b8 tail[1{i}]) .maxntid 1{i} {
              .shared .b8 tile[2{i}]; .local .align 8 .b8 array[1{i}000]; .reg .u64 %o, %p;
              ld.param.u64 %o, [p]; mov.u64 %p, array; add.u64 %p, %p, %o;
              st.local.u64 [array], %o; ld.local.u64 %p, [%p]; st.volatile.shared.u8 [tile], %p; ret;
          }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${build}", output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=size], add: [{cubin: k.cubin, arch: "${build.number}"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, target: "${build}", kernels: {repeat: 260, item: {parameter_count: 2, linkage: global}}, functions: []}]
