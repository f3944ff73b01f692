about: >
  Each sort of zstd block. Data without a pattern is stored raw, and a block of one byte as a run. Data of few values has long
  Huffman literals, whose table later blocks reuse.
tags: [codecs, compression]
matrix:
  data:
    raw: {size: 400000, bytes: [{zeros: 125000}, {noise: {bytes: 140000}}]}
    huffman: {size: 270000, bytes: {noise: {bytes: 140000, max: 63}}}
    sequences: {size: 270000, bytes: {repeat: {count: 30000, text: "{i} ab"}}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .global .b8 table[${data.size}] = {1};\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  # The table's initial values.
  - patch: {input: k.cubin, at: {section: .nv.global.init}, write: "${data.bytes}", output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-all], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, compression: zstd, cubin: {global_bytes: "${data.size}"}, kernels: [{name: k, parameter_bytes: 4}]}]
