about: A container may have no entries. It still takes an index.
tags: [container, empty]
matrix:
  layout:
    alone: {parts: [empty.fatbin], objects: []}
    between: {parts: [k.fatbin, empty.fatbin, k.fatbin], objects: [{kind: ptx, location: {container: 0}}, {kind: ptx, location: {container: 2}}]}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [], output: empty.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - concat: {parts: "${layout.parts}", output: fixture.fatbin}
expect:
  objects: ${layout.objects}
