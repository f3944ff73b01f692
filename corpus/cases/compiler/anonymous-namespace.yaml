about: A kernel in an anonymous namespace is a local symbol, with a long name that holds hashes.
tags: [nvcc, names, linkage]
files:
  k.cu: |
    namespace { __global__ void hidden(int *out) { *out = 1; } }
    void launch(int *out) { hidden<<<1, 1>>>(out); }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_80, options: [-cubin, -frandom-seed=1], output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: [{linkage: local, parameter_bytes: 8}]}]
