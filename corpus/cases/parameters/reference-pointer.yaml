about: >
  The space and the type are separate. A pointer to a texture, surface or sampler, as LLVM writes it, has bytes and an offset.
  A reference has neither, whatever its space.
tags: [parameters, textures]
matrix:
  first:
    surface-pointer: {text: .u64 .ptr .surfref p, space: surface, offset: 0, size: 8, bytes: 12}
    texture-pointer: {text: .u64 .ptr .texref .align 16 p, space: texture, offset: 0, size: 8, bytes: 12}
    sampler-pointer: {text: .u32 .ptr .samplerref p, space: sampler, offset: 0, size: 4, bytes: 8}
    bank-pointer: {text: ".u64 .ptr .const[2] p", space: const, offset: 0, size: 8, bytes: 12}
    global-reference: {text: .texref .ptr .global p, space: global, offset: null, size: 0, bytes: 4}
    array-of-references: {text: ".texref p[2]", space: null, offset: null, size: 0, bytes: 4}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param ${first.text}, .param .u32 n) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          parameter_bytes: ${first.bytes}
          parameters:
            - {ordinal: 0, offset: "${first.offset}", size: "${first.size}", space: "${first.space}"}
            - {ordinal: 1, offset: "${first.size}", size: 4}
