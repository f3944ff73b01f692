about: A kernel may be a local, global or weak symbol.
tags: [linkage]
matrix:
  linkage: {local: {word: ""}, global: {word: .visible}, weak: {word: .weak}}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    ${linkage.word} .entry linked() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      target: sm_80
      kernels: [{name: linked, linkage: "${linkage}", parameter_bytes: 0, parameters: [], max_threads: null, cluster: null}]
      functions: []
