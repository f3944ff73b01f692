about: On sm_90, dynamic shared memory in one kernel gives the reserved 1,024 bytes to a kernel that declares none.
tags: [resources, cubin]
matrix:
  arch: {sm_80: {bytes: 0}, sm_90: {bytes: 1024}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .extern .shared .align 16 .b8 pool[];
    .visible .entry user() { st.volatile.shared.u32 [pool], 1; ret; }
    .visible .entry bystander() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{name: bystander, shared_bytes: "${arch.bytes}"}, {name: user, shared_bytes: "${arch.bytes}"}]
