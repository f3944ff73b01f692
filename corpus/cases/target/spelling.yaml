about: Both spellings of a target agree with the entry, whose suffix is in its flags and not in its number.
origin: morluto/rea#6625
tags: [target, ptx]
matrix:
  prefix: [sm, compute]
  arch: ["75", 90a, "100", 100a, 100f, 121f]
files:
  k.ptx: |
    .version 8.8
    .target ${prefix}_${arch}
    .address_size 64
    .visible .entry k() { ret; }
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "${arch}"}], output: k.fatbin}
differ_only_in: [objects.target, objects.payload_target]
expect:
  objects:
    - kind: ptx
      target: sm_${arch}
      payload_target: ${prefix}_${arch}
      target_consistency: consistent
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: []}]
