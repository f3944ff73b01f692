about: From PTX 2.0 a .param in a kernel's body is a call's argument, and no parameter of the kernel.
origin: morluto/rea#6594
tags: [parameters]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 2.0
    .target sm_20
    .entry k(.param .u32 n) {
        .param .u64 argument;
        ret;
    }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: k, parameter_bytes: 4, parameters: [{offset: 0, size: 4}]}]}]
