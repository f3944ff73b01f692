about: An over-aligned first parameter need not be at 0, and can end past the limits, which count from 0.
tags: [parameters, alignment]
matrix:
  place:
    sm_80: {arch: sm_80, size: 64, offset: 32, end: 96, record: v1}
    sm_80-v2: {arch: sm_80, size: 8192, offset: 0, end: 8192, record: v2}
    sm_90-past-v1: {arch: sm_90, size: 4352, offset: 48, end: 4400, record: v1}
    sm_90-past-v2: {arch: sm_90, size: 32764, offset: 48, end: 32812, record: v2}
    sm_100: {arch: sm_100, size: 64, offset: 0, end: 64, record: v1}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 64 .b8 map[${place.size}]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${place.arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels:
        - name: k
          linkage: global
          parameter_count: 1
          parameter_bytes: ${place.end}
          parameters: [{offset: "${place.offset}", size: "${place.size}", record: "${place.record}"}]
