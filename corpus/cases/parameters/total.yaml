about: The record changes from V1 to V2 between 4,352 and 4,353 bytes, not at 4,096. The largest size needs 15 bits.
origin: morluto/rea#6624
tags: [parameters]
matrix:
  arch: {sm_70: {ptxas: "12.9.86"}, sm_90: {ptxas: "13.4.92"}, sm_120: {ptxas: "13.5.37"}}
  size: {4096: {record: v1}, 4352: {record: v1}, 4353: {record: v2}, 32764: {record: v2}}
files:
  k.ptx: |
    .version 8.8
    .target ${arch}
    .address_size 64
    .visible .entry k(.param .b8 blob[${size}]) { ret; }
steps:
  - ptxas: {version: "${arch.ptxas}", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${arch}
      kernels:
        - name: k
          linkage: global
          parameter_count: 1
          parameter_bytes: ${size}
          parameters: [{ordinal: 0, offset: 0, size: "${size}", record: "${size.record}"}]
