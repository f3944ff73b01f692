about: Plain PTX runs on every later GPU, `f` on the later ones of its family, and `a` on its own alone.
tags: [loading, target]
matrix:
  arch:
    "100": {same-family: {verdict: jit, error: null}, next-major: {verdict: jit, error: null}}
    100f: {same-family: {verdict: jit, error: null}, next-major: {verdict: fails, error: 209}}
    100a: {same-family: {verdict: fails, error: 209}, next-major: {verdict: fails, error: 209}}
files:
  k.ptx: ".version 8.8\n.target sm_${arch}\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "${arch}"}], output: k.fatbin}
differ_only_in: [objects.target, objects.payload_target]
loads:
  - {gpu: 10.0, verdict: jit}
  - {gpu: 10.3, verdict: "${arch.same-family.verdict}", error: "${arch.same-family.error}"}
  - {gpu: 12.0, verdict: "${arch.next-major.verdict}", error: "${arch.next-major.error}"}
expect:
  objects: [{kind: ptx, target: "sm_${arch}"}]
