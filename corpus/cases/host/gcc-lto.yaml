about: With `-flto`, GCC keeps the fatbinary as assembly text inside its own IR until the link.
tags: [host, lto]
class: unspecified
bytes_vary: The object holds the host compiler's IR.
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_80, options: [-c, -Xcompiler, -flto], output: k.o}
expect:
  objects: []
  limitations: [{code: unopened_member}]
