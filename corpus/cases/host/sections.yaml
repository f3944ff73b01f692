about: Both fatbinary sections are declared code, in either order. The table of registration records holds none.
tags: [host, elf, relocatable]
matrix:
  order:
    linked-first: {first: .nv_fatbin, second: __nv_relfatbin}
    relocatable-first: {first: __nv_relfatbin, second: .nv_fatbin}
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry b() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: a.ptx, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: b.ptx, arch: "80"}], output: b.fatbin}
  - elf:
      type: object
      sections:
        - {name: "${order.first}", parts: a.fatbin}
        - {name: .nvFatBinSegment, parts: [{u32: 0x466243b1}, {u32: 1}, {zeros: 16}]}
        - {name: "${order.second}", parts: b.fatbin}
      output: k.o
expect:
  objects:
    - {kind: ptx, location: {section: "${order.first}", declared: true}, kernels: [{name: a}]}
    - {kind: ptx, location: {section: "${order.second}", declared: true}, kernels: [{name: b}]}
