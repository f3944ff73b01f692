about: One change to Tile IR bytecode. What is not known, or does not add up, makes the report partial.
tags: [tile]
class: damaged
matrix:
  change:
    newer-version: {at: 9, was: "04", write: "06", code: unknown_tile_ir, kernels: null}
    older-version: {at: 9, was: "04", write: "00", code: unknown_tile_ir, kernels: null}
    version-tag: {at: 10, was: "00", write: "02", code: unknown_tile_ir, kernels: null}
    unknown-section: {at: {find: {hex: 83 79 08}}, was: "83", write: "88", code: unknown_tile_ir, kernels: [{parameter_count: 1}]}
    unknown-flag: {at: 19, was: "02", write: "12", code: unknown_tile_ir, kernels: []}
    unknown-parameter-type:
      {at: {find: {hex: 03 0c 00 00 0d}, offset: 1}, was: 0c, write: 7f, code: unknown_tile_ir, kernels: [{parameters: [{size: null}]}]}
    unknown-other-type:
      {at: {find: {hex: 0d 00 00 11}, offset: 3}, was: "11", write: 7f, code: unknown_tile_ir, kernels: [{parameter_bytes: 8}]}
    no-functions-counted: {at: 16, was: "01", write: "00", code: malformed_tile_ir, kernels: []}
    name-out-of-range: {at: 17, was: "00", write: "7f", code: malformed_tile_ir, kernels: []}
    not-a-function-type: {at: 18, was: "03", write: "02", code: malformed_tile_ir, kernels: [{parameters: null}]}
    short-body: {at: 21, was: 0c, write: 0b, code: malformed_tile_ir, kernels: [{parameter_count: 1}]}
    lost-parameter:
      {at: {find: {hex: 10 01 02 00}, offset: 1}, was: 01 02, write: 00 00, code: malformed_tile_ir, kernels: [{parameters: null}]}
    section-twice: {at: {find: {hex: 83 79 08}}, was: "83", write: "84", code: malformed_tile_ir, kernels: null}
    no-end: {at: -1, was: "00", write: "03", code: malformed_tile_ir, kernels: [{parameter_count: 1}]}
files:
  k.cu: __tile_global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_100, options: [-std=c++20, -enable-tile, -tilebc], output: k.tilebc}
  - patch: {input: k.tilebc, at: "${change.at}", was: {hex: "${change.was}"}, write: {hex: "${change.write}"}, output: changed.tilebc}
expect:
  objects: [{kind: tile_ir, limitations: [{code: "${change.code}"}], kernels: "${change.kernels}"}]
