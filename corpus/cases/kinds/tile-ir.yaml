about: Tile IR names no target. The library declares sm_80 for it, and the program what it is told.
tags: [container, tile]
matrix:
  stored:
    bare: {step: {concat: {parts: k.tilebc, output: fixture.tilebc}}, target: null}
    nvfatbin: {step: {nvfatbin: {version: "13.4.92", add: [{tile_ir: k.tilebc}], output: k.fatbin}}, target: sm_80}
    fatbinary:
      step: {fatbinary: {version: "13.4.92", options: ["-64", -compress=false], add: [{tile_ir: k.tilebc, arch: "100"}], output: k.fatbin}}
      target: sm_100
files:
  k.cu: __tile_global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_100, options: [-std=c++20, -enable-tile, -tilebc], output: k.tilebc}
  - ${stored.step}
expect:
  objects:
    - kind: tile_ir
      target: ${stored.target}
      payload_target: null
      tile_ir: {version: {major: 13, minor: 4}}
      kernels:
        - {name: _Z1kPi, linkage: global, parameter_bytes: 8, parameters: [{offset: 0, size: 8, record: tile_ir, space: global}]}
      functions: []
      undefined: []
  coverage: {payloads: complete, kernels: complete}
