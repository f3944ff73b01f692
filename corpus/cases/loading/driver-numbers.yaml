about: >
  JetPack 6 shows driver 540.4.0 with CUDA 12.6, and a branch's early builds may have its CUDA version already. Neither
  number settles whether PTX 8.5 compiles. On a desktop GPU, a late build of an earlier branch does.
origin: dusty-nv/jetson-containers#1403
tags: [loading, ptx]
files:
  k.ptx: ".version 8.5\n.target sm_87\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - concat: {parts: k.ptx, output: module.ptx}
loads:
  - {gpu: 8.7, driver: "540.4.0", verdict: unknown, says: [--cuda]}
  - {gpu: 8.7, driver: 560, verdict: jit}
  - {gpu: 8.9, driver: "555.20", verdict: unknown, says: [--cuda]}
  - {gpu: 8.9, driver: "552.22", verdict: fails, error: 222}
expect:
  objects: [{kind: ptx, target: sm_87, ptx: {version: {major: 8, minor: 5}}, kernels: [{name: k}]}]
