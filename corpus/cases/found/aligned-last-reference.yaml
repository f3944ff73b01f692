about: >
  Below sm_90, the alignment of a reference at the end counts in the declared size. No record holds that alignment, so the
  gap looks exactly like a lost parameter, and the report must not rule that out.
tags: [parameters]
matrix:
  arch:
    sm_80: {bytes: 16, count: null, limitations: [{code: inconsistent_parameters}]}
    sm_90: {bytes: 1, count: 2, limitations: []}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u8 n, .param .align 16 .texref t) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      limitations: ${arch.limitations}
      kernels:
        - name: k
          parameter_bytes: ${arch.bytes}
          parameter_count: ${arch.count}
          parameters: [{offset: 0, size: 1}, {space: texture}]
