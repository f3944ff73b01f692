about: An `.extern` variable is no obstacle. Compiling a whole program, ptxas ignores the qualifier and defines it.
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
  - {gpu: 8.0, verdict: jit}
expect:
  objects: [{kind: ptx, undefined: [counter], ptx: {undefined_functions: []}, kernels: [{name: k}]}]
