about: A cubin in a data section that has lost its section table. The whole cubin after it is still found.
tags: [hidden, host, cut]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - truncate: {input: k.cubin, at: 1001, output: cut.cubin}
  - elf: {sections: [{name: .rodata, parts: [{text: before}, cut.cubin, k.cubin]}], output: libk.so}
expect:
  objects:
    - {kind: cubin, location: {declared: false}, limitations: [{code: malformed_cubin}], kernels: null}
    - {kind: cubin, location: {declared: false}, kernels: [{name: k}]}
