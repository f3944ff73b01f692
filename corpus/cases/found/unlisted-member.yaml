about: A zip library passes over a member that has the name of a later one, or that the directory does not count.
tags: [host, zip]
class: damaged
matrix:
  fault:
    same-name: {at: {find: b.ptx, nth: -1}, write: a.ptx, read: second}
    not-counted: {at: -14, write: [{u16: 1}, {u16: 1}], read: first}
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry first() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry second() { ret; }\n"
steps:
  - zip: {members: [a.ptx, b.ptx], output: k.zip}
  - patch: {input: k.zip, at: "${fault.at}", write: "${fault.write}", output: damaged.zip}
expect:
  objects: [{kind: ptx, kernels: [{name: "${fault.read}"}]}]
  limitations: [{code: unreadable_member}]
