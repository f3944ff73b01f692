about: A kernel with 300 exits, whose offsets fill the commonest long record. The launch bounds come after it.
tags: [values, cubin, attributes]
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - ".visible .entry k(.param .u32 n) .reqntid 96, 2 { .reg .b32 %n; .reg .pred %p; ld.param.u32 %n, [n];\n"
    - repeat: {count: 300, text: "setp.eq.u32 %p, %n, {i}; @%p exit; pmevent 1;\n"}
    - "ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameters: [{offset: 0, size: 4}], required_threads: [96, 2, 1]}]}]
