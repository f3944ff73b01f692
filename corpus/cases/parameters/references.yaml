about: Texture, surface and sampler references take an ordinal and no bytes. Their offset of 0xffff is no place.
tags: [parameters, textures]
matrix:
  type: {texref: {space: texture}, surfref: {space: surface}, samplerref: {space: sampler}}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_90, texmode_independent
    .address_size 64
    .visible .entry k(.param .u32 n, .param .${type} reference) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - parameter_count: 2
          parameters: [{ordinal: 0, offset: 0, size: 4}, {ordinal: 1, offset: null, size: 0, space: "${type.space}"}]
