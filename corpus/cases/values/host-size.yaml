about: >
  A host file whose first fatbinary section passes a width, so that the next section and the section table lie beyond it.
tags: [values, host, large]
matrix:
  host:
    elf-65536: {variables: 1, step: elf, file: libk.so, first: .nv_fatbin, second: __nv_relfatbin}
    elf-16777216: {variables: 256, step: elf, file: libk.so, first: .nv_fatbin, second: __nv_relfatbin}
    pe-1048576: {variables: 16, step: pe, file: k.dll, first: .nv_fatb, second: __nv_rel}
    coff-65536: {variables: 1, step: coff, file: k.obj, first: .nv_fatbin, second: __nv_relfatbin}
files:
  # Long names make the bulk, since cuobjdump takes seconds to print each megabyte of data.
  name.txt: {repeat: {count: 4096, text: variable_number_}}
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - {repeat: "${host.variables}", item: [".visible .global .b8 ", {file: name.txt}, "${index};\n"]}
    - ".visible .entry k(.param .u32 n) { ret; }\n"
  after.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry after(.param .u8 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{cubin: k.cubin, arch: "80"}, {ptx: after.ptx, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: after.ptx, arch: "80"}], output: b.fatbin}
  - ${host.step}:
      sections: [{name: .nv_fatbin, parts: [a.fatbin, b.fatbin]}, {name: __nv_relfatbin, parts: b.fatbin}]
      output: ${host.file}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux finds no device code in Windows files., when: {host: [pe-1048576, coff-65536]}}
expect:
  objects:
    - {kind: cubin, compression: none, location: {section: "${host.first}", container: 0}, cubin: {global_bytes: "${host.variables}"}, kernels: [{name: k}]}
    - {kind: ptx, location: {section: "${host.first}", container: 0}, kernels: [{name: after}]}
    - {kind: ptx, location: {section: "${host.first}", container: 1}, kernels: [{name: after}]}
    - {kind: ptx, location: {section: "${host.second}", container: 2}, kernels: [{name: after}]}
