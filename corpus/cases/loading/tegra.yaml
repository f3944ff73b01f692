about: An sm_80 cubin loads on 8.6 and 8.9, and not on the 8.7 of a Jetson. PTX beside it does.
origin: jax-ml/jax#40492
tags: [loading]
matrix:
  ptx:
    without: {entries: [], objects: [], verdict: fails, error: 209}
    with: {entries: [{ptx: k.ptx, arch: "80"}], objects: [{kind: ptx, target: sm_80}], verdict: jit, error: null}
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}, "${ptx.entries}"], output: k.fatbin}
loads:
  - {gpu: 8.7, verdict: "${ptx.verdict}", error: "${ptx.error}"}
  - {gpu: 8.6, verdict: cubin}
  - {gpu: 8.9, verdict: cubin}
  - {gpu: 7.5, verdict: fails, error: 209}
expect:
  objects: [{kind: cubin, target: sm_80}, "${ptx.objects}"]
