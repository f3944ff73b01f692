about: nvFatbin never checks PTX against the entry. Another number is a conflict, and so is an `a` on one side.
tags: [target, ptx, conflict]
matrix:
  pair:
    lower: {header: sm_80, payload: sm_80, entry: "75"}
    other-spelling: {header: compute_80, payload: compute_80, entry: "86"}
    no-such-gpu: {header: sm_80, payload: sm_80, entry: "999"}
    prefix-of-number: {header: sm_100, payload: sm_100, entry: "1000"}
    first-of-two: {header: "sm_75, sm_80", payload: sm_80, entry: "75"}
    a-in-payload: {header: sm_90a, payload: sm_90a, entry: "90"}
    a-in-entry: {header: sm_90, payload: sm_90, entry: 90a}
    a-against-f: {header: sm_100a, payload: sm_100a, entry: 100f}
    f-against-a: {header: sm_100f, payload: sm_100f, entry: 100a}
files:
  k.ptx: |
    .version 8.8
    .target ${pair.header}
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "${pair.entry}"}], output: k.fatbin}
differ_only_in: [objects.target, objects.payload_target]
expect:
  objects:
    - kind: ptx
      target: sm_${pair.entry}
      payload_target: ${pair.payload}
      target_consistency: conflict
      limitations: [{code: target_conflict}]
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: []}]
  coverage: {payloads: partial, kernels: complete}
