about: A texture reference has no place in the layout, and still moves the parameter after it.
tags: [parameters, textures]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u8 a, .param .texref t, .param .u8 b) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels: [{parameter_bytes: 5, parameters: [{offset: 0}, {offset: null, space: texture}, {offset: 4, size: 1}]}]
