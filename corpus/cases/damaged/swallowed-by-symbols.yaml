about: The size of an archive's symbol table reaches over the first member, which a walk by sizes never meets.
tags: [host, archive]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  table: "/               0           0     0     0       4         `\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: [k.fatbin, {align: 512}]}], output: k.o}
  - ar: {members: [{name: first.o, file: k.o}, {name: second.o, file: k.o}], output: plain.a}
  - patch: {input: plain.a, at: 8, replace: 0, write: [{file: table}, {u32: 0}], output: whole.a}
  # The table's 4 bytes, a header of 60, and an object of 792.
  - patch: {input: whole.a, at: 56, was: "4  ", write: "856", output: damaged.a}
expect:
  objects:
    - {kind: ptx, location: {declared: false}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: [second.o], declared: true}, kernels: [{name: k}]}
  limitations: [{code: unreadable_member}]
