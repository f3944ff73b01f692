about: GB10 (12.1) runs a plain sm_120 cubin, and one for the family. It does not run one for sm_120a.
origin: pytorch/pytorch#161299
tags: [loading, target]
matrix:
  arch:
    sm_120: {target: sm_120, verdict: cubin, error: null, says: the sm_120 cubin is loaded}
    # Only the note of ptxas's options has the `f`.
    sm_120f: {target: sm_120, verdict: cubin, error: null, says: the sm_120f cubin is loaded}
    sm_120a: {target: sm_120a, verdict: fails, error: 209, says: code=sm_121}
files:
  k.ptx: ".version 8.8\n.target sm_120\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", output: k.cubin}
loads:
  - {gpu: 12.1, driver: 580, verdict: "${arch.verdict}", error: "${arch.error}", says: ["${arch.says}"]}
expect:
  objects: [{kind: cubin, target: "${arch.target}", cubin: {tool_options: "-arch ${arch}"}, kernels: [{name: k}]}]
