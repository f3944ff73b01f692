about: Hundreds of device functions beside one kernel.
tags: [values, functions, large]
matrix:
  form: [ptx, cubin]
files:
  k.ptx:
    - ".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
    - repeat: {count: 260, text: ".visible .func f{i}() { ret; }\n"}
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: k, parameter_bytes: 4}], functions: {repeat: 260, item: {linkage: global}}}]
