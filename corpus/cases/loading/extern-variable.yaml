about: An `.extern` variable is not error 218, as a function is. ptxas defines it itself, unless it is an array without a size.
tags: [loading, ptx]
files:
  k.ptx: |
    .version 7.8
    .target sm_80
    .address_size 64
    .extern .global .u32 counter;
    .visible .entry k() { st.global.u32 [counter], 1; ret; }
steps:
  - concat: {parts: k.ptx, output: module.ptx}
loads:
  - {gpu: 8.0, verdict: unknown, says: [counter, --compile]}
expect:
  objects: [{kind: ptx, undefined: [counter], ptx: {undefined_functions: []}, kernels: [{name: k}]}]
