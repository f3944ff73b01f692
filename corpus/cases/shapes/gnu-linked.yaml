about: >
  Programs and libraries from two sources, as GNU's linker and ar make them. At a fixed address, no section's address is its offset.
tags: [shapes, nvcc, host, elf]
bytes_vary: The host's compiler and linker make the file around the fatbinaries.
matrix:
  type:
    program: {options: [], file: k.elf}
    fixed-address: {options: [-Xcompiler, -no-pie], file: k.elf}
    library: {options: [-shared], file: libk.so}
    archive: {options: [-lib], file: libk.a}
files:
  a.cu: "__global__ void a(int *out) { *out = 1; }\nint main() {}\n"
  b.cu: __global__ void b(short n) {}
steps:
  - nvcc: {version: "13.4.92", input: a.cu, options: [-c, -Xcompiler, -fPIC, -gencode, "arch=compute_80,code=sm_80"], output: a.o}
  - nvcc: {version: "13.4.92", input: b.cu, options: [-c, -Xcompiler, -fPIC, -gencode, "arch=compute_90,code=compute_90"], output: b.o}
  # NVIDIA's runtime stays out of the fixture, so its symbols are unresolved.
  - nvcc:
      version: "13.4.92"
      inputs: [a.o, b.o]
      options: ["${type.options}", -nodlink, -cudart, none, -cudadevrt, none, -Xlinker, "-s,--unresolved-symbols=ignore-all"]
      output: ${type.file}
expect:
  objects:
    - {kind: cubin, target: sm_80, location: {section: .nv_fatbin, container: 0}, kernels: [{name: _Z1aPi, parameter_bytes: 8}]}
    - {kind: ptx, target: sm_90, location: {section: .nv_fatbin, container: 1}, kernels: [{name: _Z1bs, parameter_bytes: 2}]}
