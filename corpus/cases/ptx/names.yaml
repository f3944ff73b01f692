about: A kernel's name may begin with $, % or _, and may be an instruction's or a target's. `_` alone names a parameter.
tags: [names]
matrix:
  name: {dollar: $k$1, percent: "%k", underscore: _k, instruction: ret, target: sm_75}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry ${name}(.param .u32 _) { exit; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      target: sm_80
      kernels: [{name: "${name}", linkage: global, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, space: null}]}]
      functions: []
