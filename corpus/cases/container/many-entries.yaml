about: A container has no count of its entries, and may hold hundreds.
tags: [container, large]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: {repeat: 300, item: {ptx: k.ptx, arch: "80", id: "unit${index}"}}, output: k.fatbin}
expect:
  objects: {repeat: 300, item: {kind: ptx, header: {identifier: "unit${index}"}, kernels: [{name: k}]}}
