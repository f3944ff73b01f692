about: compute_80 and sm_80 name the same architecture.
origin: morluto/rea#6625
tags: [target]
matrix:
  spelling: [sm_80, compute_80]
files:
  kernel.ptx: |
    .version 8.8
    .target ${spelling}
    .address_size 64
    .visible .entry kernel() { ret; }
steps:
  - nvfatbin:
      version: "13.4.92"
      options: ["-64", "-compress=false"]
      add: [{ptx: kernel.ptx, arch: "80", id: kernel}]
      output: kernel.fatbin
differ_only_in: [objects.payload_target]
expect:
  objects:
    - target: sm_80
      payload_target: ${spelling}
      target_consistency: consistent
      kernels: [{name: kernel, parameter_count: 0}]
  coverage: {payloads: complete, kernels: complete}
