about: A fatbinary after the end of a zip file is in no member.
tags: [hidden, zip]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  README: No GPU code here.
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - zip: {members: [README], output: plain.zip}
  - concat: {parts: [plain.zip, k.fatbin], output: k.zip}
expect:
  objects: [{kind: ptx, location: {members: [], declared: false}, kernels: [{name: k}]}]
