about: >
  Clusters, reserved shared memory and V2 parameter records, from every minor release of ptxas that has them all. `cargo xtask
  release` adds the next row.
tags: [release, cubin, parameters]
matrix:
  ptxas:
    "12.1.105": {major: 12, minor: 1}
    "12.2.140": {major: 12, minor: 2}
    "12.3.107": {major: 12, minor: 3}
    "12.4.131": {major: 12, minor: 4}
    "12.5.82": {major: 12, minor: 5}
    "12.6.85": {major: 12, minor: 6}
    "12.8.93": {major: 12, minor: 8}
    "12.9.86": {major: 12, minor: 9}
    "13.0.88": {major: 13, minor: 0}
    "13.1.115": {major: 13, minor: 1}
    "13.2.86": {major: 13, minor: 2}
    "13.3.73": {major: 13, minor: 3}
    "13.4.92": {major: 13, minor: 4}
    "13.5.37": {major: 13, minor: 5}
files:
  k.ptx: |
    .version 8.1
    .target sm_90
    .address_size 64
    .visible .entry ranked(.param .u32 n) .maxclusterrank 8 { ret; }
    .visible .entry shaped(.param .u8 a, .param .align 8 .b8 b[17000], .param .u16 c) .reqnctapercluster 4, 2 .explicitcluster {
        .shared .align 4 .b8 tile[400];
        st.volatile.shared.u32 [tile], 1;
        ret;
    }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_90, output: k.cubin}
oracle_differs:
  - field: objects
    reason: cuobjdump takes these releases' sm_90 cubins for files without device code.
    when: {ptxas: ["12.1.105", "12.2.140"]}
expect:
  objects:
    - kind: cubin
      target: sm_90
      cubin: {toolkit: {major: "${ptxas.major}", minor: "${ptxas.minor}"}}
      kernels:
        - name: shaped
          parameter_bytes: 17010
          parameters: [{offset: 0, size: 1, record: v2}, {offset: 8, size: 17000}, {offset: 17008, size: 2}]
          shared_bytes: 1424
          cluster: {shape: [4, 2, 1], explicit: true}
        - {name: ranked, parameters: [{offset: 0, size: 4, record: v1}], cluster: {shape: null, max_rank: 8}}
