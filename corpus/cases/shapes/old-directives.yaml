about: Directives that only old PTX may have, and that ptxas still assembles.
tags: [shapes, ptx, directives, legacy]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 1.4
    .target sm_12, map_f64_to_f32
    .tex .u32 image;
    .entry k(.param .u8 a, .param .u32 n) .maxntid 64, 2 .maxnctapersm 2 { exit; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_50, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: k, parameters: [{offset: 0, size: 1}, {offset: 4, size: 4}], max_threads: [64, 2, 1]}]}]
