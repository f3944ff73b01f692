about: >
  An instruction's modifiers can be spelled like the directives that declare functions. NCCL's PTX has `st.weak.cs` in bodies that
  call an external function.
tags: [ptx, syntax, shipped-shape]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .extern .func helper();
    .visible .entry k(.param .u64 out) {
      .reg .u64 p;
      ld.param.u64 p, [out];
      ld.weak.global.u64 p, [p];
      st.weak.cs.u64 [p], p;
      fence.proxy.alias;
      membar.proxy.alias;
      call helper;
      ret;
    }
    .visible .entry after() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", functions: [], undefined: [helper]}]
