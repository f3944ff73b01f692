about: An identifier has a length and a closing NUL. Where they disagree, readers give different names.
tags: [container, header]
class: damaged
matrix:
  length: [1, 7]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80", id: name}], output: k.fatbin}
  - patch: {input: k.fatbin, at: 52, was: {u32: 4}, write: {u32: "${length}"}, output: damaged.fatbin}
oracle_differs:
  - {field: objects.header.identifier, reason: cuobjdump drops an identifier that has no NUL at its length., when: {length: 1}}
expect:
  objects: [{kind: ptx, limitations: [{code: malformed_entry}], kernels: [{name: k}]}]
  coverage: {payloads: partial, kernels: partial}
