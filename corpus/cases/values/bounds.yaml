about: >
  Launch bounds at a GPU's limits and on both sides of each width, which ptxas records unchecked. No two dimensions are equal,
  and the kernels around it have no bounds.
tags: [values, resources, directives]
matrix:
  bound:
    max-255: {text: ".maxntid 255, 2", kernel: {name: k, max_threads: [255, 2, 1]}}
    max-256: {text: ".maxntid 256, 1, 4", kernel: {name: k, max_threads: [256, 1, 4]}}
    max-1024: {text: .maxntid 1024, kernel: {name: k, max_threads: [1024, 1, 1]}}
    max-y-1024: {text: ".maxntid 1, 1024", kernel: {name: k, max_threads: [1, 1024, 1]}}
    max-z-64: {text: ".maxntid 2, 8, 64", kernel: {name: k, max_threads: [2, 8, 64]}}
    max-65536: {text: ".maxntid 65536, 131072, 262144", kernel: {name: k, max_threads: [65536, 131072, 262144]}}
    required-1024: {text: .reqntid 1024, kernel: {name: k, required_threads: [1024, 1, 1]}}
    required-y-1024: {text: ".reqntid 1, 1024", kernel: {name: k, required_threads: [1, 1024, 1]}}
    required-z-256: {text: ".reqntid 1, 3, 256", kernel: {name: k, required_threads: [1, 3, 256]}}
    required-65536: {text: ".reqntid 262144, 65536, 131072", kernel: {name: k, required_threads: [262144, 65536, 131072]}}
    registers-128: {text: .maxnreg 128, kernel: {name: k, max_registers: 128}}
    registers-254: {text: .maxnreg 254, kernel: {name: k, max_registers: 254}}
    cluster-16: {text: .reqnctapercluster 16, kernel: {name: k, cluster: {shape: [16, 1, 1]}}}
    cluster-z-8: {text: ".reqnctapercluster 1, 2, 8 .explicitcluster", kernel: {name: k, cluster: {shape: [1, 2, 8], explicit: true}}}
    cluster-65536: {text: ".reqnctapercluster 65536, 65793, 65794", kernel: {name: k, cluster: {shape: [65536, 65793, 65794]}}}
    rank-16: {text: .maxclusterrank 16, kernel: {name: k, cluster: {max_rank: 16}}}
    rank-65536: {text: .maxclusterrank 65536, kernel: {name: k, cluster: {max_rank: 65536}}}
  form: {ptx: {first: before, last: after}, cubin: {first: after, last: before}}
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry before() { ret; }
    .visible .entry k() ${bound.text} { ret; }
    .visible .entry after() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - {name: "${form.first}", max_threads: null, required_threads: null, cluster: null}
        - ${bound.kernel}
        - {name: "${form.last}", max_threads: null, required_threads: null, cluster: null}
