about: R580 is the last driver for Pascal. No remedy may send its owner to a later one, or to a toolkit that lacks the GPU.
tags: [loading]
files:
  k.ptx: ".version 8.0\n.target sm_61\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_61, output: k.cubin}
loads:
  - {gpu: 6.1, driver: 580, verdict: cubin}
  - {gpu: 6.1, driver: 595, verdict: fails, says: [has dropped GPU 6.1, use a driver of branch 580]}
  - {gpu: 6.1, driver: 470, verdict: fails, says: ["525 or later, up to branch 580", rebuild with CUDA 11.4]}
  - {gpu: 3.5, verdict: fails, error: 209, says: [CUDA 11.8 or earlier]}
expect:
  objects: [{kind: cubin, target: sm_61, kernels: [{name: k}]}]
