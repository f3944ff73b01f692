about: 4,576 bytes of parameters are too many before ISA 8.1, whatever the driver.
origin: JuliaGPU/CUDA.jl#2180
tags: [loading, ptx, parameters]
matrix:
  isa:
    "7.8": {verdict: fails, error: 218, says: allows 4352, not_compiled: The parameters exceed this ISA's limit.}
    "8.1": {verdict: jit, error: null, says: compiles, not_compiled: null}
files:
  k.ptx: |
    .version ${isa}
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 8 .b8 s[16], .param .align 8 .b8 a[2240], .param .align 8 .b8 b[2240],
                      .param .align 8 .b8 c[40], .param .align 8 .b8 d[40]) { ret; }
steps:
  - concat: {parts: k.ptx, output: module.ptx}
not_compiled: ${isa.not_compiled}
loads:
  - {gpu: 8.6, driver: 580, verdict: "${isa.verdict}", error: "${isa.error}", says: ["${isa.says}"]}
expect:
  objects: [{kind: ptx, kernels: [{name: k, parameter_bytes: 4576}]}]
