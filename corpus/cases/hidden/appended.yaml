about: A container after the end of a program, as installers append them, lies in no section.
tags: [hidden, host]
matrix:
  format: {elf: {extension: so}, pe: {extension: dll}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - ${format}: {sections: [{name: .rdata, parts: {text: other data}}], output: host}
  - concat: {parts: [host, k.fatbin], output: "k.${format.extension}"}
expect:
  objects: [{kind: ptx, location: {section: null, declared: false}, kernels: [{name: k}]}]
