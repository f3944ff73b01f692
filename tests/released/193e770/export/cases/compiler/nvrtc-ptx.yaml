about: NVRTC's PTX begins with comments, and ends with a NUL that is no part of the text. Debug builds add sections of data.
tags: [nvrtc, ptx, debug]
matrix:
  build:
    with-nul: {options: [], nul: true, target_options: []}
    line-information: {options: [-lineinfo], nul: false, target_options: []}
    debug: {options: [-G], nul: false, target_options: [debug]}
files:
  k.cu: extern "C" __global__ void __launch_bounds__(128, 2) k(int *out) { *out = 1; }
steps:
  - nvrtc: {version: "13.4.92", input: k.cu, arch: compute_90, options: "${build.options}", keep_nul: "${build.nul}", output: k.ptx}
expect:
  objects:
    - kind: ptx
      target: sm_90
      ptx: {version: {major: 9, minor: 4}, target_options: "${build.target_options}"}
      kernels: [{name: k, parameter_bytes: 8, max_threads: [128, 1, 1], min_blocks: 2}]
