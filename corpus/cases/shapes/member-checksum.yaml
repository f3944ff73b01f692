about: One letter of a kernel's name is changed inside a stored zip member. The member still parses, and only its checksum tells.
tags: [shapes, host, damage]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry kernel() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - zip: {method: stored, members: [k.fatbin], output: k.zip}
  - patch: {input: k.zip, at: {find: kernel}, write: K, output: k.zip}
expect:
  limitations: [{code: unreadable_member}]
