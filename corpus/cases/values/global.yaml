about: >
  Global memory without initial values takes no bytes in the file, so a small cubin can have gigabytes. ptxas keeps each of the two
  sections in 32 bits, but their sum passes that.
tags: [values, resources, cubin]
matrix:
  size:
    65535: {variables: ".b8 a[65535]"}
    65536: {variables: ".b8 a[65536]"}
    16777216: {variables: ".b8 a[16777216]"}
    2147483647: {variables: ".b8 a[2147483647]"}
    2147483648: {variables: ".b64 a[268435456]"}
    4294967295: {variables: ".b8 a[2147483647], b[2147483647], c"}
    4294967300: {variables: ".b8 a[2147483647], b[2147483647], filled[6] = {1}"}
  type: {executable: {options: []}, relocatable: {options: [-c]}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .global ${size.variables};
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: "${type.options}", output: k.cubin}
oracle_differs:
  - {field: objects.cubin.global_bytes, reason: cuobjdump keeps the size in 32 bits., when: {size: [4294967300]}}
expect:
  objects: [{kind: cubin, cubin: {elf_type: "${type}", global_bytes: "${size}"}, kernels: [{name: k, parameter_bytes: 4}]}]
