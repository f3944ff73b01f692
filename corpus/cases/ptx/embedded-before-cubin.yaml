about: PTX that ends inside a line comment, with a cubin right behind it. The comment does not swallow the cubin.
tags: [hidden, host, ptx]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; } // end"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - elf: {sections: [{name: .rodata, parts: [k.ptx, k.cubin]}], output: program.so}
expect:
  objects:
    - {kind: ptx, location: {declared: false}, kernels: [{name: k}]}
    - {kind: cubin, location: {declared: false}, kernels: [{name: k}]}
