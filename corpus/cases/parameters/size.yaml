about: Above 4,352 bytes, ptxas describes parameters with EIATTR_KPARAM_INFO_V2. A reader that knows V1 alone loses them.
origin: morluto/rea#6624
tags: [parameters]
matrix:
  ptxas:
    "12.9.86": {abi: 7}
    "13.4.92": {abi: 8}
  size:
    16: {record: v1}
    4100: {record: v1}
    20000: {record: v2}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 4 .b8 blob[${size}]) { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: sm_80
      cubin: {abi: "${ptxas.abi}"}
      kernels:
        - name: k
          parameter_bytes: ${size}
          parameter_count: 1
          parameters: [{ordinal: 0, offset: 0, size: "${size}", record: "${size.record}"}]
  coverage: {payloads: complete, kernels: complete}
