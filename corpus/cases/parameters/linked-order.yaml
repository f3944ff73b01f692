about: nvlink writes parameter records first to last, the opposite of ptxas. Both must be sorted by ordinal.
tags: [parameters, nvlink]
matrix:
  stage: [assembled, linked]
  size: {8: {record: v1, end: 24}, 8000: {record: v2, end: 8016}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u8 a, .param .u64 b, .param .b8 c[${size}]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: [-c], output: assembled.cubin}
  - nvlink: {version: "13.4.92", inputs: [assembled.cubin], arch: sm_80, output: linked.cubin}
  - concat: {parts: "${stage}.cubin", output: fixture.cubin}
expect:
  objects:
    - kind: cubin
      kernels:
        - parameter_bytes: ${size.end}
          parameters:
            - {ordinal: 0, offset: 0, size: 1, record: "${size.record}"}
            - {ordinal: 1, offset: 8, size: 8, record: "${size.record}"}
            - {ordinal: 2, offset: 16, size: "${size}", record: "${size.record}"}
