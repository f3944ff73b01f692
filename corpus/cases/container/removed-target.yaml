about: One sm_35 entry makes cuobjdump refuse the whole file, as it does the libraries of CUDA 11.
tags: [container, legacy]
files:
  k.ptx: ".version 7.8\n.target sm_35\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "11.8.89", input: k.ptx, arch: sm_35, output: 35.cubin}
  - ptxas: {version: "11.8.89", input: k.ptx, arch: sm_80, output: 80.cubin}
  - nvfatbin: {version: "12.9.82", add: [{cubin: 35.cubin, arch: "35"}, {cubin: 80.cubin, arch: "80"}], output: k.fatbin}
oracle_differs:
  - {field: objects, reason: Support for sm_35 was removed from cuobjdump.}
expect:
  objects: [{kind: cubin, target: sm_35, kernels: [{name: k}]}, {kind: cubin, target: sm_80, kernels: [{name: k}]}]
