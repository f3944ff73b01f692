about: CUDA C++ from clang, which keeps device functions, writes its own DWARF sections, and gives an empty class one byte.
tags: [llvm, debug]
matrix:
  llvm:
    18: {zig: "0.13.0"}
    22: {zig: "0.17.1"}
  build:
    optimised: {options: [-O2], target_options: []}
    debug: {options: [-O0, -g], target_options: [debug]}
files:
  k.cu: |
    struct Empty {};
    struct Pair { char tag; double value; };
    __device__ __attribute__((noinline)) double twice(double value) { return 2 * value; }
    __global__ void __launch_bounds__(256, 2) k(Empty, Pair pair, double *out) { out[threadIdx.x] = twice(pair.value); }
steps:
  - clang: {version: "${llvm.zig}", input: k.cu, arch: sm_90, options: "${build.options}", output: k.ptx}
expect:
  objects:
    - kind: ptx
      target: sm_90
      ptx: {version: {major: 8, minor: 0}, target_options: "${build.target_options}"}
      functions: [{name: _Z5twiced, linkage: global}]
      kernels:
        - name: _Z1k5Empty4PairPd
          max_threads: [256, 1, 1]
          min_blocks: 2
          parameters: [{offset: 0, size: 1}, {offset: 8, size: 16}, {offset: 24, size: 8}]
