about: A parameter in a record that nobody has heard of, as the next version will be, must not be lost in silence.
origin: morluto/rea#6624
tags: [parameters]
class: damaged
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 4 .b8 blob[20000]) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: {find: {hex: 04 45 0c 00}}, write: {hex: 04 f0}, output: unknown.cubin}
expect:
  objects:
    - inspection: partial
      limitations: [{code: unknown_attribute}, {code: inconsistent_parameters}]
      cubin: {unknown_records: [{id: 0xf0}]}
      kernels: [{name: k, parameter_bytes: 20000, parameter_count: null}]
  coverage: {payloads: partial, kernels: partial}
