about: Above alignment 16, some targets align the address in the constant bank and not the offset. Only the record tells.
tags: [parameters, alignment]
matrix:
  place:
    sm_60-256: {arch: sm_60, align: 256, offset: 256}
    sm_80-32: {arch: sm_80, align: 32, offset: 32}
    sm_80-64: {arch: sm_80, align: 64, offset: 32}
    sm_80-256: {arch: sm_80, align: 256, offset: 160}
    sm_90-32: {arch: sm_90, align: 32, offset: 16}
    sm_90-64: {arch: sm_90, align: 64, offset: 48}
    sm_90-128: {arch: sm_90, align: 128, offset: 112}
    sm_90-256: {arch: sm_90, align: 256, offset: 240}
    sm_100-64: {arch: sm_100, align: 64, offset: 64}
    sm_100-256: {arch: sm_100, align: 256, offset: 256}
files:
  k.ptx: |
    .version 8.8
    .target sm_60
    .address_size 64
    .visible .entry k(.param .u8 a, .param .align ${place.align} .b8 b[${place.align}]) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: "${place.arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${place.arch}
      kernels:
        - name: k
          parameter_count: 2
          parameters: [{offset: 0, size: 1, record: v1}, {offset: "${place.offset}", size: "${place.align}", record: v1, pointee_alignment: null}]
