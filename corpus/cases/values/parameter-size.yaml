about: >
  A parameter's size, and the offset of the one after it, on both sides of each width and at the limits of V1 and V2 records.
tags: [values, parameters]
matrix:
  size:
    255: {end: 256, cubin: v1}
    256: {end: 257, cubin: v1}
    4095: {end: 4096, cubin: v1}
    4096: {end: 4097, cubin: v1}
    4351: {end: 4352, cubin: v1}
    8192: {end: 8193, cubin: v2}
    16383: {end: 16384, cubin: v2}
    16384: {end: 16385, cubin: v2}
    32763: {end: 32764, cubin: v2}
  form: {ptx: {record: ptx}, cubin: {record: "${size.cubin}"}}
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .b8 a[${size}], .param .u8 b) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          parameter_bytes: ${size.end}
          parameter_count: 2
          parameters:
            - {ordinal: 0, offset: 0, size: "${size}", record: "${form.record}"}
            - {ordinal: 1, offset: "${size}", size: 1, record: "${form.record}"}
