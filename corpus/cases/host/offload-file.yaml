about: clang-offload-packager writes one binary for each image, back to back. An image for another maker's GPU is no concern.
tags: [host, llvm]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  other: Code for another GPU.
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - offload: {input: other, kind: object, arch: gfx90a, triple: amdgcn-amd-amdhsa, output: first}
  - offload: {input: k.cubin, kind: object, arch: sm_80, output: second}
  - concat: {parts: [first, second], output: k.offload}
expect:
  input: {format: offload}
  objects: [{kind: cubin, target: sm_80, kernels: [{name: k}]}]
