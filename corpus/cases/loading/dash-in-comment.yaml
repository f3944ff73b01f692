about: The compilers of CUDA 12.8 to 13.0 refuse a character outside ASCII even in a comment. Those before and after do not.
origin: Zaneham/Booth#116
tags: [loading, ptx]
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n// scale \u2014 in place\n.visible .entry k() { ret; }\n"
steps:
  - concat: {parts: k.ptx, output: module.ptx}
loads:
  - {gpu: 8.9, driver: 560, verdict: jit}
  - {gpu: 8.9, driver: 570, verdict: fails, error: 218, says: [outside ASCII, update the driver to 590]}
  - {gpu: 8.9, driver: 580, verdict: fails, error: 218}
  - {gpu: 8.9, driver: 590, verdict: jit}
expect:
  objects: [{kind: ptx, non_ascii: comment, kernels: [{name: k}]}]
