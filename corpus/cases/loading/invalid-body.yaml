about: Only a compiler can tell that a statement is no instruction. The verdict must say that none was asked.
origin: kunzmi/managedCuda#114
tags: [loading, ptx]
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { frobnicate; ret; }\n"
steps:
  - concat: {parts: k.ptx, output: module.ptx}
not_compiled: Its body has a statement that is no instruction.
loads:
  - {gpu: 8.6, verdict: jit, says: [bodies were not checked]}
expect:
  objects: [{kind: ptx, kernels: [{name: k}]}]
