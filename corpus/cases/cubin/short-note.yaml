about: Some cubins of cuBLASLt 13 have a `.note.nv.cuinfo` of six bytes, with the release in the last two.
tags: [cubin, shipped-shape]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: long.cubin}
  - patch: {input: long.cubin, at: {section: .note.nv.cuinfo, offset: 4}, was: {u32: 8}, write: {u32: 6}, output: k.cubin}
expect:
  objects: [{kind: cubin, cubin: {toolkit: {major: 13, minor: 4}}, kernels: [{name: k}]}]
