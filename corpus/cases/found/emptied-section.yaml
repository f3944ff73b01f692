about: >
  A kernel's attribute section has lost its end, with every record about parameters. What is left adds up to a kernel
  without any, and only the bytes that are now in no section tell.
tags: [cubin, parameters]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n, .param .u64 p) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: {section_header: .nv.info.k, offset: 32}, write: {u64: 8}, output: damaged.cubin}
expect:
  objects: [{kind: cubin, limitations: [{code: unaccounted_bytes}], kernels: [{name: k}]}]
  coverage: {payloads: partial, kernels: partial}
