about: LTO-IR as NVRTC returns it is GPU code, although its kernels cannot be listed.
tags: [standalone, lto]
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - nvrtc: {version: "13.4.92", input: k.cu, arch: sm_80, emit: lto_ir, output: k.ltoir}
expect:
  objects: [{kind: lto_ir, limitations: [{code: opaque_payload}], kernels: null}]
