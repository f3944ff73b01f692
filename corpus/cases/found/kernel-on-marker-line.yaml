about: ptxas refuses anything after a line marker. A reader that skips the line loses the kernel on it.
tags: [ptx]
class: damaged
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    # 5 "k.cu" .visible .entry k() { ret; }
steps:
  - concat: {parts: [k.ptx], output: fixture.ptx}
expect:
  objects: [{kind: ptx, limitations: [{code: malformed_ptx}], kernels: [{name: k}]}]
