about: The library wraps even one entry in a group. The program leaves it plain.
tags: [container, group]
matrix:
  packer: {nvfatbin: {member: 0}, fatbinary: {member: null}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry lone() { ret; }\n"
steps:
  - ${packer}: {version: "13.4.92", options: ["-64", -concat], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: ptx, compression: zstd, location: {group_member: "${packer.member}"}, kernels: [{name: lone}]}]
