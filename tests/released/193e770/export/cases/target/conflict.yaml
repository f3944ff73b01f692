about: PTX for sm_80 in an entry for sm_90 is a real conflict. The report is partial, and keeps the kernel.
origin: morluto/rea#6625
tags: [target]
matrix:
  arch:
    80: {consistency: consistent, inspection: complete, limitations: []}
    90: {consistency: conflict, inspection: partial, limitations: [{code: target_conflict}]}
files:
  kernel.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry kernel() { ret; }
steps:
  - nvfatbin:
      version: "13.4.92"
      options: ["-64", "-compress=false"]
      add: [{ptx: kernel.ptx, arch: "${arch}", id: kernel}]
      output: kernel.fatbin
differ_only_in:
  - objects.target
  - objects.target_consistency
  - objects.inspection
  - objects.limitations
  - coverage.payloads
expect:
  objects:
    - kind: ptx
      target: sm_${arch}
      payload_target: sm_80
      target_consistency: ${arch.consistency}
      inspection: ${arch.inspection}
      limitations: ${arch.limitations}
      kernels: [{name: kernel, parameter_count: 0}]
  coverage: {payloads: "${arch.inspection}", kernels: complete}
