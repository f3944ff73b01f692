about: NVRTC 12.9 writes PTX 8.8, which a driver of CUDA 12.4 cannot compile, although both are CUDA 12.
tags: [loading, nvrtc]
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - nvrtc: {version: "12.9.86", input: k.cu, arch: compute_86, output: k.ptx}
loads:
  - {gpu: 8.6, driver: 550, verdict: fails, error: 222}
  - {gpu: 8.6, driver: 575, verdict: jit}
  - {gpu: 8.0, driver: 575, verdict: fails, error: 209}
expect:
  objects: [{kind: ptx, target: sm_86, ptx: {version: {major: 8, minor: 8}}, kernels: [{name: k}]}]
