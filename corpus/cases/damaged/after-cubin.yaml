about: Bytes after the end of a cubin, which cuobjdump passes over in silence. They could be another cubin.
tags: [cubin, gaps]
class: damaged
matrix:
  form: [cubin, fatbin]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: whole.cubin}
  - concat: {parts: [whole.cubin, {text: sixteen bytes...}], output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
  - concat: {parts: "k.${form}", output: "damaged.${form}"}
expect:
  objects: [{kind: cubin, limitations: [{code: unaccounted_bytes}], kernels: [{name: k}]}]
