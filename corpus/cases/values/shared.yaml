about: >
  Static shared memory on both sides of each width. ptxas allows 49,152 bytes, or 232,448 on a suffixed target, and does not
  check a relocatable cubin. The kernels around it have none.
tags: [values, resources, cubin]
matrix:
  size:
    255: {arch: sm_80, options: [], bytes: 255}
    256: {arch: sm_80, options: [], bytes: 256}
    32767: {arch: sm_80, options: [], bytes: 32767}
    32768: {arch: sm_80, options: [], bytes: 32768}
    49152: {arch: sm_80, options: [], bytes: 49152}
    64511: {arch: sm_90a, options: [], bytes: 65535}
    64512: {arch: sm_90a, options: [], bytes: 65536}
    232448: {arch: sm_90a, options: [], bytes: 233472}
    16777217: {arch: sm_80, options: [-c], bytes: 16777217}
files:
  k.ptx: |
    .version 8.8
    .target ${size.arch}
    .address_size 64
    .visible .entry before() { ret; }
    .visible .entry k() { .shared .b8 tile[${size}]; st.volatile.shared.u8 [tile], 1; ret; }
    .visible .entry after() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${size.arch}", options: "${size.options}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${size.arch}
      kernels:
        - {name: after, shared_bytes: 0}
        - {name: k, shared_bytes: "${size.bytes}", stack_bytes: 0, local_bytes: 0}
        - {name: before, shared_bytes: 0}
