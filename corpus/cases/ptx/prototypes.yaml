about: >
  A definition that states no linkage has its prototype's. A device function's prototype needs no semicolon, and had none
  before CUDA 4.1. It may stand in a body.
tags: [ptx, functions]
matrix:
  text:
    visible: {before: ".visible .entry k();\n.visible .func f();", body: "", linkage: global}
    weak: {before: ".weak .entry k();\n.weak .func f();", body: "", linkage: weak}
    no-semicolon: {before: ".visible .entry k();\n.visible .func f()\n.global .b8 g[4];", body: "", linkage: global}
    in-body: {before: ".visible .entry k();", body: ".visible .func f();", linkage: global}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    ${text.before}
    .entry k() { ${text.body} call f; ret; }
    .func f() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels: [{name: k, linkage: "${text.linkage}"}]
      functions: [{name: f, linkage: "${text.linkage}"}]
      undefined: []
