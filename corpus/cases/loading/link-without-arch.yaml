about: >
  Code is compiled for sm_103, and device-linked for nvcc's default. The link finds nothing for its target and writes an empty
  cubin, so no GPU has the kernel.
origin: deepseek-ai/DeepEP#554
tags: [loading, nvcc, relocatable]
bytes_vary: The host's compiler and linker make the library around the fatbinaries.
files:
  k.cu: __global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_103, options: [-dc, -Xcompiler, -fPIC], output: k.o}
  - nvcc: {version: "13.4.92", inputs: [k.o], options: [-dlink, -Xcompiler, -fPIC, -cudadevrt, none], output: link.o}
  - nvcc: {version: "13.4.92", inputs: [k.o, link.o], options: [-shared, -cudart, none, -cudadevrt, none, -Xlinker, -s], output: libk.so}
loads:
  - {gpu: 7.5, verdict: fails, support: none, says: [the device link was for sm_75, link step]}
  - {gpu: 10.3, verdict: fails, error: 209, support: none, says: [link step, -arch=sm_103]}
expect:
  objects:
    - {kind: cubin, target: sm_103, location: {section: __nv_relfatbin}, kernels: [{name: _Z1kPi}]}
    - {kind: ptx, target: sm_103, location: {section: __nv_relfatbin}, kernels: [{name: _Z1kPi}]}
    - {kind: cubin, target: sm_75, location: {section: .nv_fatbin}, kernels: []}
