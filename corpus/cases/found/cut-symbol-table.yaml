about: An archive that is cut inside its symbol table looks like one that has no members.
tags: [host, archive]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ar: {format: msvc, members: [k.ptx], output: k.lib}
  - truncate: {input: k.lib, at: 70, output: cut.lib}
expect:
  objects: []
  limitations: [{code: unreadable_member}]
