about: The members of a `-concat` group are compressed as one, so none has a stored size of its own.
tags: [size, compression]
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: 80.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: 90.cubin}
  - nvfatbin: {version: "13.4.92", options: [-concat], add: [{cubin: 80.cubin, arch: "80"}, {cubin: 90.cubin, arch: "90"}], output: k.fatbin}
expect:
  objects:
    - {target: sm_80, location: {group_member: 0}, kernels: [{name: k}]}
    - {target: sm_90, location: {group_member: 1}, kernels: [{name: k}]}
