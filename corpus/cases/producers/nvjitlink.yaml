about: nvJitLink links PTX with a cubin, and can stop at the PTX that it makes of LTO-IR.
tags: [linked, lto]
matrix:
  made:
    cubin: {inputs: [k.ptx, twice.cubin], options: []}
    ptx: {inputs: [k.ltoir, twice.ltoir], options: [-lto]}
files:
  k.cu: |
    __device__ float twice(float);
    extern "C" __global__ void __launch_bounds__(64) k(float *x) { *x = twice(*x); }
  twice.cu: __device__ float twice(float x) { return 2 * x; }
steps:
  - nvrtc: {version: "13.4.92", input: k.cu, arch: compute_90, options: [-dc], output: k.ptx}
  - nvrtc: {version: "13.4.92", input: k.cu, arch: sm_90, emit: lto_ir, options: [-dc], output: k.ltoir}
  - nvrtc: {version: "13.4.92", input: twice.cu, arch: sm_90, options: [-dc], output: twice.cubin}
  - nvrtc: {version: "13.4.92", input: twice.cu, arch: sm_90, emit: lto_ir, options: [-dc], output: twice.ltoir}
  - nvjitlink: {version: "13.4.92", inputs: "${made.inputs}", arch: sm_90, emit: "${made}", options: "${made.options}", output: "linked.${made}"}
expect:
  objects: [{kind: "${made}", target: sm_90, kernels: [{name: k, parameter_bytes: 8, max_threads: [64, 1, 1]}]}]
