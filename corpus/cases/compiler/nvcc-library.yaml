about: >
  A device-linked library from nvcc. The result of the link is in .nv_fatbin. The relocatable input stays in the library
  too, in a section that cuobjdump shows only with -all.
tags: [nvcc, host, elf, relocatable]
bytes_vary: The host's compiler and linker make the library around the fatbinaries.
files:
  k.cu: __global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_80, options: [-dc, -Xcompiler, -fPIC], output: k.o}
  - nvcc: {version: "13.4.92", inputs: [k.o], arch: sm_80, options: [-dlink, -Xcompiler, -fPIC, -cudadevrt, none], output: link.o}
  # These two options keep NVIDIA's runtime out of the fixture. Together they also turn off nvcc's own device link.
  - nvcc: {version: "13.4.92", inputs: [k.o, link.o], options: [-shared, -cudart, none, -cudadevrt, none, -Xlinker, -s], output: libk.so}
expect:
  objects:
    - {kind: cubin, location: {section: __nv_relfatbin}, cubin: {elf_type: relocatable}, kernels: [{name: _Z1kPi}]}
    - {kind: ptx, location: {section: __nv_relfatbin}, kernels: [{name: _Z1kPi}]}
    - {kind: cubin, location: {section: .nv_fatbin}, cubin: {elf_type: executable}, kernels: [{name: _Z1kPi}]}
