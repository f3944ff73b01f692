about: Link-time optimisation inlines a function of another unit, and leaves one kernel in a finished cubin.
tags: [lto, linked]
matrix:
  linker:
    nvlink: {step: {nvlink: {version: "13.4.92", inputs: [k.fatbin, twice.fatbin], arch: sm_80, options: [-dlto], output: k.cubin}}}
    nvjitlink: {step: {nvjitlink: {version: "13.4.92", inputs: [k.fatbin, twice.ltoir], arch: sm_80, options: [-lto], output: k.cubin}}}
files:
  k.cu: |
    __device__ float twice(float);
    extern "C" __global__ void k(char tag, float *x) { *x = twice(*x) + tag; }
  twice.cu: __device__ float twice(float x) { return 2 * x; }
steps:
  - nvrtc: {version: "13.4.92", input: k.cu, arch: sm_80, emit: lto_ir, options: [-dc], output: k.ltoir}
  - nvrtc: {version: "13.4.92", input: twice.cu, arch: sm_80, emit: lto_ir, options: [-dc], output: twice.ltoir}
  - nvfatbin: {version: "13.4.92", options: [-c], add: [{lto_ir: k.ltoir, arch: "80"}], output: k.fatbin}
  - nvfatbin: {version: "13.4.92", options: [-c], add: [{lto_ir: twice.ltoir, arch: "80"}], output: twice.fatbin}
  - ${linker.step}
expect:
  objects:
    - kind: cubin
      target: sm_80
      cubin: {elf_type: executable}
      kernels: [{name: k, parameters: [{offset: 0, size: 1}, {offset: 8, size: 8}]}]
