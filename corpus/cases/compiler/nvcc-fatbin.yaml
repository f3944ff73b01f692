about: What nvcc packs for one -arch. Debug and line information bring an identifier, and only -G the debug flag.
tags: [nvcc, container, debug]
matrix:
  build:
    plain: {options: [], cubin: none, header: {debug: false, identifier: null, cuda: false}}
    lineinfo: {options: [-lineinfo], cubin: none, header: {debug: false, identifier: k.cu}}
    debug: {options: [-G], cubin: zstd, header: {debug: true, identifier: k.cu}}
files:
  k.cu: __global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_80, options: [-fatbin, "${build.options}"], output: k.fatbin}
expect:
  objects:
    - {kind: cubin, target: sm_80, compression: "${build.cubin}", header: "${build.header}", kernels: [{name: _Z1kPi}]}
    - {kind: ptx, target: sm_80, compression: zstd, header: "${build.header}", kernels: [{name: _Z1kPi}]}
