about: The tool's note declares too few bytes, so the options that it holds would be lost.
class: damaged
tags: [cubin]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: whole.cubin}
  - patch: {input: whole.cubin, at: {section: .note.nv.tkinfo, offset: 4}, was: {u32: 0x88}, write: {u32: 8}, output: k.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: malformed_cubin}], kernels: [{name: k}]}]
