about: A library in a tar archive, under a name too long for the header's field. Each dialect stores that differently.
tags: [host, tar]
matrix:
  format: [gnu, ustar, pax]
  name:
    long: usr/local/lib/python3.12/site-packages/a_package_with_a_long_name/and_a_folder_with_a_long_name/lib/libk.so
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  README: No GPU code here.
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - tar: {format: "${format}", members: [README, {name: "${name}", file: libk.so}], output: k.tar}
expect:
  input: {format: tar}
  objects: [{kind: ptx, location: {members: ["${name}"], section: .nv_fatbin, declared: true}, kernels: [{name: k}]}]
