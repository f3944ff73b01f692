about: A bare zstd frame that begins like a cubin and then fails. Nothing accounts for its bytes.
tags: [standalone, compression]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .global .b8 table[300000] = {1};\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - zstd: {input: k.cubin, output: k.zst}
  - truncate: {input: k.zst, at: -8, output: damaged.zst}
expect:
  limitations: [{code: decompression_failed}, {code: unaccounted_bytes}]
  coverage: {payloads: partial, kernels: partial}
