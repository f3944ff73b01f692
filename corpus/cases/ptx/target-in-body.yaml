about: A .target may stand in a body. ptxas then compiles the whole module for it, whatever the header says.
tags: [ptx, target]
matrix:
  inner:
    compute_80: {limitations: [], number: 80, not_compiled: null}
    sm_86: {limitations: [{code: target_conflict}], number: 86, not_compiled: ptxas refuses it for the target that its header names.}
  form:
    ptx: {not_compiled: "${inner.not_compiled}", facts: {kind: ptx, target: sm_80, limitations: "${inner.limitations}", kernels: [{name: k}]}}
    cubin: {not_compiled: null, facts: {kind: cubin, cubin: {virtual_architecture: "${inner.number}"}, kernels: [{name: k}]}}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k() {
      .target ${inner}
      ret;
    }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_86, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
not_compiled: ${form.not_compiled}
expect:
  objects: ["${form.facts}"]
