about: Entries that nvFatbin writes and whose meaning to a driver is not known. The payload is still there to be read.
tags: [target, ptx]
class: unspecified
matrix:
  pair:
    f-in-payload: {payload: sm_100f, entry: "100"}
    f-in-entry: {payload: sm_100, entry: 100f}
    empty-entry: {payload: sm_80, entry: ""}
files:
  k.ptx: |
    .version 8.8
    .target ${pair.payload}
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "${pair.entry}"}], output: k.fatbin}
expect:
  objects: [{kind: ptx, payload_target: "${pair.payload}", kernels: [{name: k}]}]
