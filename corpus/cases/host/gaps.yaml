about: Linkers align containers to 8, 16 or 256 bytes. A reader that stops at the first zeros loses the rest.
tags: [host, elf, gaps]
matrix:
  align: [8, 16, 256]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry spaced() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "80", id: k}], output: k.fatbin}
  - elf:
      sections:
        - name: .nv_fatbin
          align: ${align}
          parts: {repeat: 3, item: [k.fatbin, {align: "${align}"}]}
      output: libk.so
expect:
  objects: {repeat: 3, item: {kind: ptx, location: {container: "${index}", declared: true}, kernels: [{name: spaced}]}}
