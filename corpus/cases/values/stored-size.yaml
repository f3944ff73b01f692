about: >
  An uncompressed cubin that takes its entry and its container past each width. An entry follows it, and a container follows
  that, which a size that wraps loses.
tags: [values, container, large]
matrix:
  size: [32768, 65536, 1048576]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .global .b8 table[${size}] = {1};\n.visible .entry k(.param .u32 n) { ret; }\n"
  after.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry after(.param .u8 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}, {ptx: after.ptx, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: after.ptx, arch: "80"}], output: b.fatbin}
  - concat: {parts: [a.fatbin, b.fatbin], output: k.fatbin}
expect:
  objects:
    - {kind: cubin, compression: none, location: {container: 0}, cubin: {global_bytes: "${size}"}, kernels: [{name: k, parameter_bytes: 4}]}
    - {kind: ptx, location: {container: 0}, kernels: [{name: after, parameter_bytes: 1}]}
    - {kind: ptx, location: {container: 1}, kernels: [{name: after, parameter_bytes: 1}]}
