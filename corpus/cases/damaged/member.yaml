about: The second member of an archive or a zip file cannot be read. The first still is.
tags: [host, archive, zip]
class: damaged
matrix:
  fault:
    ar-size-outside: {format: ar, file: damaged.a, at: {find: second.o/, offset: 48}, write: "99999999"}
    zip-data: {format: zip, file: damaged.zip, at: {find: second.o, nth: 1, offset: 8}, write: {hex: ff ff}}
    zip-method: {format: zip, file: damaged.zip, at: {find: second.o, nth: 2, offset: -36}, write: {u16: 98}}
    zip-encrypted: {format: zip, file: damaged.zip, at: {find: second.o, nth: 2, offset: -38}, write: {u16: 1}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: first.o}
  - elf: {type: object, sections: [{name: .data, parts: {text: could have been GPU code}}], output: second.o}
  - ${fault.format}: {members: [first.o, second.o], output: whole}
  - patch: {input: whole, at: "${fault.at}", write: "${fault.write}", output: "${fault.file}"}
expect:
  objects: [{kind: ptx, location: {members: [first.o]}, kernels: [{name: k}]}]
  limitations: [{code: unreadable_member}]
