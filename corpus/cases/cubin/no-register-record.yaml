about: Some shipped kernels have no REGCOUNT record. Their count of registers is in the text section's sh_info.
tags: [cubin, resources, abi7, shipped-shape]
matrix:
  file: [original, without]
files:
  k.ptx: |
    .version 7.8
    .target sm_75
    .address_size 64
    .visible .entry counted() { ret; }
steps:
  - ptxas: {version: "11.8.89", input: k.ptx, arch: sm_75, output: original.cubin}
  # The record becomes a FRAME_SIZE, which has the same shape and no bearing on the report.
  - patch: {input: original.cubin, at: {section: .nv.info, find: {hex: 04 2f 08 00}}, write: {hex: "04 11"}, output: without.cubin}
  - concat: {parts: "${file}.cubin", output: fixture.cubin}
differ_only_in: [objects.cubin.attribute_ids]
expect:
  objects: [{kind: cubin, kernels: [{name: counted}]}]
