about: nvFatbin checks a cubin's number against the entry, but not its suffix.
tags: [target, cubin, conflict]
matrix:
  ptxas: ["12.9.86", "13.4.92"]
  pair:
    a-in-entry: {cubin: sm_90, entry: 90a}
    a-in-cubin: {cubin: sm_90a, entry: "90"}
    a-against-f: {cubin: sm_100a, entry: 100f}
files:
  k.ptx: |
    .version 8.8
    .target ${pair.cubin}
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "${pair.cubin}", output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "${pair.entry}"}], output: k.fatbin}
expect:
  objects:
    - kind: cubin
      target: sm_${pair.entry}
      payload_target: ${pair.cubin}
      target_consistency: conflict
      limitations: [{code: target_conflict}]
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: []}]
  coverage: {payloads: partial, kernels: complete}
