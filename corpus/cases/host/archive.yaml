about: Static libraries in each dialect. A member of odd size leaves the next unaligned, and a long name is kept elsewhere.
tags: [host, archive]
matrix:
  format:
    gnu: {step: {elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.o}}, file: libk.a}
    bsd: {step: {elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.o}}, file: libk.a}
    msvc: {step: {coff: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.o}}, file: k.lib}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
  - ${format.step}
  - concat: {parts: [k.o, {align: 8}, {zeros: 1}], output: odd.o}
  - ar: {format: "${format}", members: [odd.o, {name: a_member_with_a_long_name.o, file: k.o}], output: "${format.file}"}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux reads GNU archives only., when: {format: [bsd, msvc]}}
expect:
  input: {format: archive}
  objects:
    - {kind: cubin, location: {members: [odd.o], section: .nv_fatbin}, kernels: [{parameter_bytes: 4}]}
    - {kind: cubin, location: {members: [a_member_with_a_long_name.o], section: .nv_fatbin}, kernels: [{parameter_bytes: 4}]}
