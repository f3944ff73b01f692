about: LTO-IR in a data section does not record its length, so it is no object. It is GPU code all the same.
tags: [hidden, host, lto]
class: unspecified
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - nvrtc: {version: "13.4.92", input: k.cu, arch: sm_80, emit: lto_ir, output: k.ltoir}
  - elf: {sections: [{name: .rodata, parts: [{text: before}, k.ltoir]}], output: libk.so}
expect:
  limitations: [{code: opaque_payload}]
