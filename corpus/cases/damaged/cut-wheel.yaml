about: A download that broke off has no directory. The members before the cut are still read.
tags: [host, zip, cut]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - zip: {members: [libk.so], output: whole.whl}
  - truncate: {input: whole.whl, at: {find: {hex: 50 4b 01 02}}, output: damaged.whl}
expect:
  objects: [{kind: ptx, location: {members: [libk.so]}, kernels: [{name: k}]}]
  limitations: [{code: unreadable_member}]
