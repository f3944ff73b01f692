about: >
  Shipped libraries have entry headers that current tools do not write: a descriptor of {0, 0} in 72 bytes (CUDA 11), and
  8 unused bytes before the descriptor (12.4). Only following the offsets reads them all.
tags: [container, header, shipped-shape]
matrix:
  shape:
    cuda-11: {header: 72, entries: 152, descriptor: 64, tail: {zeros: 8}}
    cuda-12.4: {header: 88, entries: 168, descriptor: 72, tail: [{zeros: 8}, {u32: 80}, {u32: 0}, {zeros: 8}]}
files:
  k.ptx: ".version 7.8\n.target sm_80\n.address_size 64\n.visible .entry kernel() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - patch: {input: k.fatbin, at: 8, was: {u64: 160}, write: {u64: "${shape.entries}"}, output: k.fatbin}
  - patch: {input: k.fatbin, at: 20, was: {u32: 80}, write: {u32: "${shape.header}"}, output: k.fatbin}
  - patch: {input: k.fatbin, at: 36, was: {u32: 64}, write: {u32: "${shape.descriptor}"}, output: k.fatbin}
  - patch: {input: k.fatbin, at: 80, write: "${shape.tail}", replace: 16, output: k.fatbin}
expect:
  objects: [{kind: ptx, target: sm_80, kernels: [{name: kernel}]}]
