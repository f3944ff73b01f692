about: LTO-IR holds kernels that cannot be listed. Compressing it also scrambles it. The cubin beside it is still read.
tags: [container, lto]
matrix:
  nvrtc: ["12.9.86", "13.4.92"]
  stored:
    plain: {option: -compress=false, obfuscated: false, code: opaque_payload}
    compressed: {option: -compress=true, obfuscated: true, code: obfuscated}
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - nvrtc: {version: "${nvrtc}", input: k.cu, arch: sm_80, emit: lto_ir, output: k.ltoir}
  - nvrtc: {version: "${nvrtc}", input: k.cu, arch: sm_80, output: k.cubin}
  - nvfatbin:
      version: "13.4.92"
      options: ["${stored.option}"]
      add: [{lto_ir: k.ltoir, arch: "80"}, {cubin: k.cubin, arch: "80"}]
      output: k.fatbin
expect:
  objects:
    - kind: lto_ir
      target: sm_80
      header: {obfuscated: "${stored.obfuscated}"}
      limitations: [{code: "${stored.code}"}]
      kernels: null
    - {kind: cubin, inspection: complete, kernels: [{name: k, parameter_bytes: 8}]}
  coverage: {payloads: partial, kernels: partial}
