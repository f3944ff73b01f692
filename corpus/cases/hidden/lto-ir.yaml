about: Hidden containers can hold scrambled LTO-IR. Finding one makes the report partial.
tags: [hidden, host, lto]
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - nvrtc: {version: "13.4.92", input: k.cu, arch: sm_80, emit: lto_ir, output: k.ltoir}
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=speed], add: [{lto_ir: k.ltoir, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .ldata, parts: k.fatbin}], output: libk.so}
expect:
  objects: [{kind: lto_ir, location: {section: .ldata, declared: false}, limitations: [{code: obfuscated}], kernels: null}]
