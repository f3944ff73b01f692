about: >
  A table of branch targets makes an attribute record as long as its 16 bits allow. The launch bounds come after it, and the last
  row's section of records is itself too long for 16 bits.
tags: [values, cubin, attributes]
matrix:
  bytes: {124: {targets: 27}, 128: {targets: 28}, 252: {targets: 59}, 256: {targets: 60}, 4112: {targets: 1024}, 32768: {targets: 8188}, 65532: {targets: 16379}}
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - ".visible .entry k(.param .u32 n) .maxntid 96, 2 { .reg .b32 %n; ld.param.u32 %n, [n];\ntargets: .branchtargets "
    - repeat: {count: "${bytes.targets}", text: "a, "}
    - "b;\nbrx.idx %n, targets; a: trap; b: ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  # This changes nothing. It fails unless the record has the length that the row is named for.
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: "04 34"}, nth: 1, offset: 2}, was: {u16: "${bytes}"}, write: "", output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameters: [{offset: 0, size: 4}], max_threads: [96, 2, 1]}]}]
