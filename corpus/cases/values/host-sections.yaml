about: >
  With -ffunction-sections an object has a section for each function. The fatbinary's comes after thousands, and its name beyond
  16 bits of the string table.
tags: [values, host, large]
matrix:
  format:
    elf: {count: 4100, file: k.o, section: .nv_fatbin}
    coff: {count: 300, file: k.obj, section: .nv_fatbin}
    pe: {count: 90, file: k.dll, section: .nv_fatb}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - ${format}:
      sections:
        - {repeat: "${format.count}", item: {name: .text._Z8functionv, parts: []}}
        - {name: .nv_fatbin, parts: k.fatbin}
      output: ${format.file}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux finds no device code in Windows files., when: {format: [pe, coff]}}
expect:
  objects: [{kind: ptx, location: {section: "${format.section}", declared: true}, kernels: [{name: k, parameter_bytes: 4}]}]
