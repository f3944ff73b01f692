about: In CUDA 13 only a record of .nv.compat says `a`. If that section cannot be read, the target is not known.
tags: [cubin, target, attributes]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_100a\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_100a, output: k.cubin}
  - patch: {input: k.cubin, at: {section: .nv.compat}, was: {hex: 02 09 01}, write: {u8: 9}, output: damaged.cubin}
expect:
  objects: [{kind: cubin, payload_target: null, limitations: [{code: malformed_attribute}], kernels: [{name: k}]}]
