about: A zstd frame that holds a cubin or PTX, as libraries keep them, whatever its header says.
tags: [standalone, compression]
matrix:
  kind: [cubin, ptx]
  frame:
    plain: {omit_size: false, checksum: false}
    no-size: {omit_size: true, checksum: false}
    checksum: {omit_size: false, checksum: true}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - zstd: {input: "k.${kind}", omit_size: "${frame.omit_size}", checksum: "${frame.checksum}", output: k.zst}
expect:
  objects: [{kind: "${kind}", compression: zstd, target: sm_80, kernels: [{name: k, parameter_bytes: 4}]}]
