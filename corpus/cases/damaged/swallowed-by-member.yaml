about: A zip member's compressed size reaches over the next member, which the directory no longer lists.
tags: [host, zip]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  README: No GPU code here.
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - zip: {members: [README, libk.so], output: whole.zip}
  # The directory's count of members, twice, and then the first member's compressed size.
  - patch: {input: whole.zip, at: -14, was: [{u16: 2}, {u16: 2}], write: [{u16: 1}, {u16: 1}], output: one.zip}
  - patch: {input: one.zip, at: {find: README, nth: 2, offset: -26}, write: {u32: 285}, output: damaged.zip}
expect:
  objects: [{kind: ptx, location: {members: [libk.so]}, kernels: [{name: k}]}]
  limitations: [{code: unreadable_member}]
