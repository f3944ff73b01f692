about: >
  A compiler that does not know a GPU passes its name through, under its own old ISA. The driver knows that ISA, and its
  compiler refuses the pair. That this caused the report's error 218 is our inference.
origin: Genesis-Embodied-AI/quadrants#390
tags: [loading, ptx]
files:
  k.ptx: ".version 3.2\n.target sm_110\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - concat: {parts: k.ptx, output: module.ptx}
not_compiled: The ISA is too old for the target.
loads:
  - {gpu: 11.0, driver: 580, verdict: fails, error: 218, says: [too old, .version 9.0]}
  - {gpu: 12.0, verdict: fails, error: 218}
  - {gpu: 9.0, verdict: fails, error: 209}
expect:
  objects: [{kind: ptx, target: sm_110, ptx: {version: {major: 3, minor: 2}}, kernels: [{name: k}]}]
