about: >
  A .hidden parameter takes bytes, and gets no ordinal and no record. Its kernel's other parameters get V2 records however
  small they are, which is a cubin's only sign of it.
tags: [parameters, hidden-parameters]
matrix:
  place:
    first: {list: ".hidden .param .u64 h, .param .u64 a, .param .u32 n", a: 8, n: 16, bytes: 20}
    between: {list: ".param .u64 a, .hidden .param .u64 h, .param .u32 n", a: 0, n: 16, bytes: 20}
    last: {list: ".param .u64 a, .param .u32 n, .hidden .param .u64 h", a: 0, n: 8, bytes: 24}
    twice: {list: ".param .u64 a, .hidden .param .u8 g, .param .u32 n, .hidden .align 16 .param .b8 h[128]", a: 0, n: 12, bytes: 144}
    no-bytes: {list: ".param .u64 a, .hidden .param .texref h, .param .u32 n", a: 0, n: 8, bytes: 12}
  form:
    ptx: {kind: ptx, record: ptx, ptxas: "13.4.92", arch: sm_90}
    cubin-12: {kind: cubin, record: v2, ptxas: "12.9.86", arch: sm_80}
    cubin-13: {kind: cubin, record: v2, ptxas: "13.4.92", arch: sm_90}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(${place.list}) { ret; }
steps:
  - ptxas: {version: "${form.ptxas}", input: k.ptx, arch: "${form.arch}", output: k.cubin}
  - concat: {parts: "k.${form.kind}", output: "fixture.${form.kind}"}
expect:
  objects:
    - kind: ${form.kind}
      kernels:
        - name: k
          has_hidden_parameters: true
          parameter_bytes: ${place.bytes}
          parameter_count: 2
          parameters:
            - {ordinal: 0, offset: "${place.a}", size: 8, record: "${form.record}"}
            - {ordinal: 1, offset: "${place.n}", size: 4, record: "${form.record}"}
