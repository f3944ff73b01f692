about: Entries of CUDA 4 have flag 0x1000 and a zlib stream. No pinned tool writes one, so the header is put together here.
origin: vosen/ZLUDA#188
tags: [compression]
class: unspecified
files:
  k.ptx: [".version 2.3\n.target sm_20\n.address_size 64\n.entry k(.param .u32 n) { ret; }\n", {zeros: 1}]
  container: [{u32: 0xba55ed50}, {u16: 1}, {u16: 16}, {u64: 192}]
  # Kind, version, header size, stored size; no compressed size, descriptor; ISA 2.3, sm_20; no identifier; flags; sizes.
  entry: [{u16: 1}, {u16: 0x101}, {u32: 64}, {u64: 128}, {zeros: 8}, {u16: 3}, {u16: 2}, {u32: 20}, {zeros: 8}, {u64: 0x1011}, {u64: 0}, {u64: 78}]
steps:
  - zlib: {input: k.ptx, output: k.zz}
  - concat: {parts: [k.zz, {align: 128}], output: stored}
  - concat: {parts: [container, entry, stored], output: k.fatbin}
expect:
  objects: [{kind: ptx, compression: zlib, target: sm_20, kernels: [{name: k, parameters: [{offset: 0, size: 4}]}]}]
  coverage: {payloads: complete, kernels: complete}
