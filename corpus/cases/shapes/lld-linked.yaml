about: >
  LLVM's linker joins the sections of two objects, and puts the fatbinaries among others. In a DLL, a section's size in the file is
  rounded up, its address is not its offset, and the headers start at 0x78.
tags: [shapes, host]
matrix:
  type:
    shared: {object: o, file: libk.so, section: .nv_fatbin}
    executable: {object: o, file: k.elf, section: .nv_fatbin}
    dll: {object: obj, file: k.dll, section: .nv_fatb}
  machine: [x86_64, aarch64]
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a(.param .u64 p) { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry b(.param .u16 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: a.ptx, arch: sm_80, output: a.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: a.cubin, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: b.ptx, arch: "90"}], output: b.fatbin}
  - elf: {type: object, machine: "${machine}", sections: [{name: .rdata, parts: {text: other data}}, {name: .nv_fatbin, parts: a.fatbin}], output: a.o}
  - coff: {machine: "${machine}", sections: [{name: .rdata, parts: {text: other data}}, {name: .nv_fatbin, parts: a.fatbin}], output: a.obj}
  - elf: {type: object, machine: "${machine}", sections: [{name: .rdata, parts: {text: other data}}, {name: .nv_fatbin, parts: b.fatbin, align: 256}], output: b.o}
  - coff: {machine: "${machine}", sections: [{name: .rdata, parts: {text: other data}}, {name: .nv_fatbin, parts: b.fatbin, align: 256}], output: b.obj}
  - lld: {version: "0.17.1", type: "${type}", inputs: ["a.${type.object}", "b.${type.object}"], output: "${type.file}"}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux finds no device code in Windows files., when: {type: [dll]}}
expect:
  objects:
    - {kind: cubin, target: sm_80, location: {section: "${type.section}", container: 0}, kernels: [{name: a, parameter_bytes: 8}]}
    - {kind: ptx, target: sm_90, location: {section: "${type.section}", container: 1}, kernels: [{name: b, parameter_bytes: 2}]}
