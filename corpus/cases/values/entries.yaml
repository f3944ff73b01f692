about: More than 1,024 entries in a container, or members in a group. The last one is unlike the others.
tags: [values, container, large]
matrix:
  packing: {plain: {options: [-compress=false], member: null}, group: {options: [-concat], member: 1030}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.entry k{ret;}\n"
  last.ptx: ".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry last(.param .u32 n) { ret; }\n"
steps:
  - nvfatbin:
      version: "13.4.92"
      options: ${packing.options}
      add: [{repeat: 1030, item: {ptx: k.ptx, arch: "80"}}, {ptx: last.ptx, arch: "90"}]
      output: k.fatbin
expect:
  objects:
    - {repeat: 1030, item: {kind: ptx}}
    - {kind: ptx, target: sm_90, location: {group_member: "${packing.member}"}, kernels: [{name: last, parameter_bytes: 4}]}
