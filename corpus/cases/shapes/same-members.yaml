about: An archive may hold two members of one name, as when sources in two folders are both called k.cu.
tags: [shapes, host, archive]
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry b() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: a.ptx, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: b.ptx, arch: "80"}], output: b.fatbin}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: a.fatbin}], output: a.o}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: b.fatbin}], output: b.o}
  - ar: {members: [{name: k.o, file: a.o}, {name: k.o, file: b.o}], output: libk.a}
expect:
  objects:
    - {kind: ptx, location: {members: [k.o], container: 0}, kernels: [{name: a}]}
    - {kind: ptx, location: {members: [k.o], container: 1}, kernels: [{name: b}]}
