about: >
  PTX that calls a function of libdevice without it is error 218. The driver defines vprintf itself, and cudaGraphLaunch
  from CUDA 12.0.
origin: NVIDIA/cuda-python#920
tags: [loading, ptx]
matrix:
  callee:
    __nv_sinf: {old: {verdict: fails, error: 218}, new: {verdict: fails, error: 218}, says: __nv_sinf}
    cudaGraphLaunch: {old: {verdict: fails, error: 218}, new: {verdict: jit, error: null}, says: CUDA 12.0}
    vprintf: {old: {verdict: jit, error: null}, new: {verdict: jit, error: null}, says: not checked}
files:
  k.ptx: |
    .version 7.8
    .target sm_80
    .address_size 64
    .extern .func (.param .b32 r) ${callee}(.param .b64 a, .param .b64 b);
    .visible .entry k() {
      .param .b64 a; .param .b64 b; .param .b32 r;
      st.param.b64 [a], 0; st.param.b64 [b], 0;
      call.uni (r), ${callee}, (a, b);
      ret;
    }
steps:
  - concat: {parts: k.ptx, output: module.ptx}
loads:
  - {gpu: 8.0, driver: 520, verdict: "${callee.old.verdict}", error: "${callee.old.error}", says: ["${callee.says}"]}
  - {gpu: 8.0, driver: 580, verdict: "${callee.new.verdict}", error: "${callee.new.error}"}
expect:
  objects: [{kind: ptx, undefined: ["${callee}"], ptx: {undefined_functions: ["${callee}"]}, kernels: [{name: k}]}]
