about: >
  LZ4 writes a length in a nibble and then in bytes, of which 255 means that another follows. These runs of literals and of zeros
  have each length around the steps at 15, 270 and 525, and then pass 12, 16 and 20 bits. The section table lies behind them.
origin: n-eiling/cuda-fatbin-decompression#1
tags: [codecs, compression]
matrix:
  runs:
    steps:
      size: 40000
      data:
        - {repeat: 24, from: 4, item: [{noise: {bytes: "${index}", seed: "${index}"}}, {repeat: {count: "${index}", text: a}}]}
        - {repeat: 28, from: 252, item: [{noise: {bytes: "${index}", seed: "${index}"}}, {repeat: {count: "${index}", text: b}}]}
        - {repeat: 14, from: 520, item: [{noise: {bytes: "${index}", seed: "${index}"}}, {repeat: {count: "${index}", text: c}}]}
    literals: {size: 80000, data: [{noise: {bytes: 4200}}, {zeros: 4200}, {noise: {bytes: 66000, seed: 1}}]}
    periods:
      size: 1100000
      data: [{repeat: {count: 300, text: ab}}, {repeat: {count: 300, text: cde}}, {repeat: {count: 300, text: fghijkl}},
             {repeat: {count: 300, text: mnopqrst}}, {repeat: {count: 300, text: ABCDEFGHIJKLMNO}}, {zeros: 32768}]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .global .b8 table[${runs.size}] = {1};\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  # The table's initial values.
  - patch: {input: k.cubin, at: {section: .nv.global.init}, write: "${runs.data}", output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-all, -compress-mode=speed], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, compression: lz4, cubin: {global_bytes: "${runs.size}"}, kernels: [{name: k, parameter_bytes: 4}]}]
