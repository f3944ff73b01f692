about: Blocks nest 300 deep in a body. A depth that wraps ends the body early, and takes a call's .param for the module's.
tags: [values, ptx, syntax]
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry deep(.param .u8 a) {\n"
    - repeat: {count: 300, text: "{ .param .b32 p{i};\n"}
    - repeat: {count: 300, text: "}\n"}
    - "ret; }\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, kernels: [{name: deep, parameter_bytes: 1}, {name: k, parameter_bytes: 4}], functions: []}]
