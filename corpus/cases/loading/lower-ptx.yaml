about: "`nvcc -fatbin old.ptx` puts PTX into the entry of a later target. That is a conflict, and it compiles all the same."
tags: [loading, target]
files:
  k.ptx: ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvcc: {version: "13.4.92", input: k.ptx, arch: compute_90, options: [-fatbin], output: k.fatbin}
loads:
  - {gpu: 9.0, verdict: jit}
  - {gpu: 12.0, verdict: jit}
  - {gpu: 8.0, verdict: unknown}
  - {gpu: 7.0, verdict: fails, error: 209}
expect:
  objects: [{kind: ptx, target: sm_90, payload_target: sm_75, limitations: [{code: target_conflict}], kernels: [{name: k}]}]
