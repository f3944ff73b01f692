about: >
  Two sections of one name, as an object with section groups has them, beside sections whose names only resemble the fatbinary's.
tags: [shapes, host, elf]
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry b() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: a.ptx, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: b.ptx, arch: "80"}], output: b.fatbin}
  - elf:
      type: object
      sections:
        - {name: .nv_fatbin_index, parts: {text: no container}}
        - {name: .data.nv_fatbin, parts: {text: no container}}
        - {name: .nv_fatbin, parts: a.fatbin}
        - {name: .nv_fatbin, parts: b.fatbin}
      output: k.o
oracle_differs:
  - {field: objects, reason: cuobjdump reads only the first section of a name.}
expect:
  objects:
    - {kind: ptx, location: {section: .nv_fatbin, declared: true, container: 0}, kernels: [{name: a}]}
    - {kind: ptx, location: {section: .nv_fatbin, declared: true, container: 1}, kernels: [{name: b}]}
