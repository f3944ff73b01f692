about: AddReloc copies the PTX of a host object, still compressed, into an entry of kind 0x40. It reads like any PTX.
tags: [container, ptx, relocatable]
matrix:
  packer: [nvfatbin, fatbinary]
files:
  k.cu: |
    extern "C" __device__ int helper(int n) { return n + 1; }
    extern "C" __global__ void k(int *out, int n) { *out = helper(n); }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_80, options: [-dc], output: k.o}
  - ${packer}: {version: "13.4.92", options: ["-64"], add: [{relocatable_ptx: k.o}], output: k.fatbin}
expect:
  objects:
    - kind: relocatable_ptx
      target: sm_80
      compression: zstd
      kernels: [{name: k, parameters: [{offset: 0, size: 8}, {offset: 8, size: 4}]}]
      functions: [{name: helper}]
