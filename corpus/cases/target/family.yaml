about: Only the entry can say that a cubin is for a family. The bare cubin looks plain, and that is no conflict.
origin: llvm/llvm-project#151604
tags: [target, cubin]
matrix:
  ptxas: ["12.9.86", "13.4.92"]
  form:
    cubin: {target: sm_120, consistency: unchecked}
    fatbin: {target: sm_120f, consistency: consistent}
files:
  k.ptx: |
    .version 8.8
    .target sm_120f
    .address_size 64
    .visible .entry family() { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_120f, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: 120f}], output: k.fatbin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: cubin
      target: ${form.target}
      payload_target: sm_120
      target_consistency: ${form.consistency}
      kernels: [{name: family}]
