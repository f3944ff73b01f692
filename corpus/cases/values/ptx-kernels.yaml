about: Thousands of kernels in one PTX module.
tags: [values, ptx, large]
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - repeat: {count: 4100, text: ".visible .entry k{i}(){ret;}\n"}
    - ".visible .entry last(.param .u32 n) { ret; }\n"
steps:
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, kernels: [{repeat: 4100, item: {}}, {name: last, parameter_bytes: 4}]}]
