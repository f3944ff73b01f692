about: Entries with one identifier and target stay apart, in order. cuobjdump extracts them all to one file.
tags: [container]
matrix:
  second: {same: {file: a}, other: {file: b}}
files:
  a.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a() { ret; }\n"
  b.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry b() { ret; }\n"
steps:
  - nvfatbin:
      version: "13.4.92"
      add: [{ptx: a.ptx, arch: "80", id: twin}, {ptx: "${second.file}.ptx", arch: "80", id: twin}]
      output: k.fatbin
differ_only_in: [objects.kernels.name]
expect:
  objects: [{kind: ptx, kernels: [{name: a}]}, {kind: ptx, kernels: [{name: "${second.file}"}]}]
