about: >
  Hundreds of members with long names, then one whose name passes 8 bits. An archive's table of names passes 16 bits, and a zip
  file's offsets do.
tags: [values, host, large]
matrix:
  format:
    ar: {file: libk.a}
    zip: {file: k.whl}
  # Text of each length, by doubling.
  text:
    of:
      15: abcdefghijklmno
      31: "${text.15}_${text.15}"
      63: "${text.31}_${text.31}"
      127: "${text.63}_${text.63}"
      255: "${text.127}_${text.127}"
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.o}
  - elf: {type: object, sections: [], output: plain.o}
  - ${format}:
      members:
        - {name: first.o, file: k.o}
        - {repeat: 260, item: {name: "${text.255}${index}.o", file: plain.o}}
        - {name: "${text.255}.o", file: k.o}
        - {name: with a blank.o, file: k.o}
      output: ${format.file}
expect:
  objects:
    - {kind: ptx, location: {members: [first.o]}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: ["${text.255}.o"]}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: [with a blank.o]}, kernels: [{name: k}]}
