about: With no cubin for the GPU, PTX 9.3 needs a driver that knows it. On R580 it fails, but only on such a GPU.
origin: vllm-project/vllm#47397
tags: [loading]
files:
  k.ptx: ".version 9.3\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}, {ptx: k.ptx, arch: "80"}], output: k.fatbin}
loads:
  - {gpu: 12.1, driver: 580, verdict: fails, error: 222}
  - {gpu: 12.1, driver: 610, verdict: jit}
  - {gpu: 8.0, driver: 580, verdict: cubin}
expect:
  objects: [{kind: cubin, target: sm_80}, {kind: ptx, target: sm_80, ptx: {version: {major: 9, minor: 3}}}]
