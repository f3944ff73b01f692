about: An archive may hold members that are no objects. The objects after one still count.
tags: [host, archive]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  notes.txt: No GPU code here.
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.o}
  - ar: {members: [k.o, notes.txt, {name: last.o, file: k.o}], output: libk.a}
oracle_differs:
  - {field: objects, reason: cuobjdump stops at the text member and still exits 0.}
expect:
  objects:
    - {kind: ptx, location: {members: [k.o]}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: [last.o]}, kernels: [{name: k}]}
