about: The count of barriers is in the text section's flags in ABI 7, and in a record in ABI 8.
tags: [resources, cubin]
matrix:
  ptxas: ["11.8.89", "12.9.86", "13.4.92"]
  use:
    none: {code: "", count: 0}
    number-5: {code: bar.sync 5;, count: 6}
    number-15: {code: bar.sync 15;, count: 16}
files:
  k.ptx: |
    .version 7.8
    .target sm_80
    .address_size 64
    .visible .entry k() { ${use.code} ret; }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: sm_80
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: [], barriers: "${use.count}", shared_bytes: 0, stack_bytes: 0}]
      functions: []
