about: A library stripped of its section table still loads, and still holds its GPU code.
tags: [hidden, host, elf]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], omit_section_headers: true, output: libk.so}
expect:
  objects: [{kind: ptx, location: {section: null, declared: false}, kernels: [{name: k}]}]
