about: A carriage return alone is a blank to ptxas, but does not end a `//` comment. The cubin shows what ptxas saw.
tags: [ptx]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n// one\r.visible .entry ghost() { ret; }\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - zip: {members: [k.ptx, k.cubin], output: both.zip}
expect:
  objects:
    - {kind: ptx, kernels: [{name: k}]}
    - {kind: cubin, kernels: [{name: k}]}
