about: The same two containers in each host format. A DLL cuts the section's name to 8 bytes, and an object file does not.
tags: [host]
matrix:
  format:
    elf: {section: .nv_fatbin, file: k.so}
    pe: {section: .nv_fatb, file: k.dll}
    coff: {section: .nv_fatbin, file: k.obj}
  machine: [x86_64, aarch64]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: b.fatbin}
  - ${format}:
      machine: ${machine}
      sections: [{name: .rdata, parts: {text: other data}}, {name: .nv_fatbin, parts: [a.fatbin, b.fatbin]}]
      output: ${format.file}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux finds no device code in Windows files., when: {format: [pe, coff]}}
expect:
  input: {format: "${format}"}
  objects:
    - {kind: cubin, location: {section: "${format.section}", declared: true, container: 0}, kernels: [{parameter_bytes: 4}]}
    - {kind: ptx, location: {section: "${format.section}", declared: true, container: 1}, kernels: [{parameter_bytes: 4}]}
