about: Cubins for 10.0 and 12.0 leave nothing for 11.0, since no cubin crosses a major version.
origin: vllm-project/vllm#39233
tags: [loading]
files:
  k.ptx: ".version 8.8\n.target sm_100\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_100, output: 100.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_120, output: 120.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 100.cubin, arch: "100"}, {cubin: 120.cubin, arch: "120"}], output: k.fatbin}
loads:
  - {gpu: 11.0, driver: 580, verdict: fails, error: 209}
  - {gpu: 10.3, driver: 580, verdict: cubin}
  - {gpu: 12.0, driver: 580, verdict: cubin}
expect:
  objects: [{kind: cubin, target: sm_100}, {kind: cubin, target: sm_120}]
