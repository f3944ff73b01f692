about: >
  A library has a container for each source file, and shipped ones have thousands. Most here are empty, and the last lies behind
  a page of zeros.
tags: [values, container, host, large]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
  last.ptx: ".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry last(.param .u8 n) { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [], output: empty.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: last.ptx, arch: "90"}], output: last.fatbin}
  - elf:
      sections: [{name: .nv_fatbin, parts: [{repeat: 260, item: k.fatbin}, {repeat: 4000, item: empty.fatbin}, {zeros: 4096}, last.fatbin]}]
      output: libk.so
expect:
  objects:
    - {repeat: 260, item: {kind: ptx, location: {container: "${index}"}}}
    - {kind: ptx, target: sm_90, location: {container: 4260}, kernels: [{name: last, parameter_bytes: 1}]}
