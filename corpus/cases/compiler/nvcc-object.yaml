about: >
  Host objects from nvcc. Separate compilation uses another section, a suffixed target adds plain PTX, and link-time
  optimisation leaves no cubin.
tags: [nvcc, host, elf]
bytes_vary: The host's compiler makes the object around the fatbinary.
matrix:
  build:
    whole:
      options: [-c, -arch=sm_80]
      objects:
        - {kind: cubin, target: sm_80, location: {section: .nv_fatbin}, kernels: [{name: _Z1kPi}]}
        - {kind: ptx, target: sm_80, location: {section: .nv_fatbin}, kernels: [{name: _Z1kPi}]}
    separate:
      options: [-dc, -arch=sm_80]
      objects:
        - {kind: cubin, compression: zstd, location: {section: __nv_relfatbin}, cubin: {elf_type: relocatable}, kernels: [{name: _Z1kPi}]}
        - {kind: ptx, location: {section: __nv_relfatbin}, header: {options: "--compile-only  "}, kernels: [{name: _Z1kPi}]}
    suffixed:
      options: [-c, -arch=sm_90a]
      objects:
        - {kind: ptx, target: sm_90, kernels: [{name: _Z1kPi}]}
        - {kind: cubin, target: sm_90a, kernels: [{name: _Z1kPi}]}
        - {kind: ptx, target: sm_90a, kernels: [{name: _Z1kPi}]}
    lto:
      options: [-dc, -gencode, "arch=compute_80,code=lto_80"]
      objects: [{kind: lto_ir, target: sm_80, limitations: [{code: obfuscated}], kernels: null}]
files:
  k.cu: __global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, options: "${build.options}", output: k.o}
expect:
  input: {format: elf}
  objects: ${build.objects}
