about: Directives between a kernel's signature and its body, and the records that they become. Omitted dimensions are 1.
tags: [resources, directives]
matrix:
  directive:
    maxntid: {text: .maxntid 128, kernel: {name: k, max_threads: [128, 1, 1], required_threads: null, cluster: null}}
    maxntid-twice: {text: ".maxntid 64 .maxntid 8, 4", kernel: {name: k, max_threads: [8, 4, 1]}}
    reqntid: {text: ".reqntid 8, 4, 2", kernel: {name: k, required_threads: [8, 4, 2], max_threads: null}}
    maxnreg: {text: .maxnreg 40, kernel: {name: k, max_registers: 40}}
    cluster-shape: {text: ".reqnctapercluster 2, 3", kernel: {name: k, cluster: {shape: [2, 3, 1], explicit: false}}}
    explicit-cluster: {text: .explicitcluster, kernel: {name: k, cluster: {shape: null, explicit: true}}}
    cluster-rank: {text: .maxclusterrank 4, kernel: {name: k, cluster: {max_rank: 4}}}
    blocks-are-clusters:
      text: .reqntid 32 .reqnctapercluster 2 .blocksareclusters
      kernel: {name: k, cluster: {shape: [2, 1, 1], blocks_are_clusters: true}}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 9.0
    .target sm_90
    .address_size 64
    .visible .entry k() ${directive.text} { ret; }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: sm_90, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      target: sm_90
      kernels: ["${directive.kernel}"]
      functions: []
