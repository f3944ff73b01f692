about: Of several architectures in a PTX header the last counts, not the first or the highest.
tags: [target, ptx]
matrix:
  header:
    one: ".target sm_80"
    rising-list: ".target sm_75, sm_80"
    falling-list: ".target sm_90, sm_80"
    rising-lines: ".target sm_75\n.target sm_80"
    falling-lines: ".target sm_90\n.target sm_86, sm_80"
files:
  k.ptx: |
    .version 8.8
    ${header}
    .address_size 64
    .visible .entry k() { ret; }
steps:
  # ptxas would refuse sm_80 if sm_90 counted.
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
expect:
  objects:
    - kind: ptx
      target: sm_80
      payload_target: sm_80
      target_consistency: consistent
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: []}]
