about: >
  nvFatbin strips comments by rules of its own, and so breaks valid PTX: 12.9 cuts a line at `//` inside a block comment,
  and 13.4 ends a block comment at `/*/`. Here each takes the end of a kernel's body.
tags: [ptx, container]
class: damaged
matrix:
  nvfatbin:
    "12.9.82": {comment: "/* // */"}
    "13.4.92": {comment: "/*/ { */"}
files:
  k.ptx: "\n.version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; ${nvfatbin.comment} }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: proof-of-validity.cubin}
  - nvfatbin: {version: "${nvfatbin}", options: [-compress=false], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: ptx, limitations: [{code: malformed_ptx}], kernels: [{name: k}]}]
