about: >
  A record's length reaches over the kernel's parameters, so the records that are left add up to none. cuobjdump is fooled
  too. But CUDA_API_VERSION always has four bytes.
tags: [cubin, attributes, parameters]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 a, .param .u32 b, .param .u32 c) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  # Its own 4 bytes, a flag, the two records of the parameters' size, and three parameters.
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: 04 37 04 00}, offset: 2}, write: {u8: 72}, output: damaged.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: malformed_attribute}], kernels: [{name: k, parameters: null, parameter_count: null}]}]
  coverage: {payloads: partial, kernels: partial}
