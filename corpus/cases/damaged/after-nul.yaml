about: A NUL ends PTX. Older versions of ptxas silently lose the kernel after it, and a reader must not.
tags: [ptx]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry first() { ret; }\n\0.visible .entry second() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: damaged.ptx}
expect:
  objects: [{kind: ptx, limitations: [{code: unaccounted_bytes}], kernels: [{name: first}]}]
