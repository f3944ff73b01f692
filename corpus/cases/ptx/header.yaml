about: Headers that ptxas accepts. A target's options are no architectures, and .address_size may be left out.
tags: [ptx, target]
matrix:
  header:
    no-address-size: {text: ".version 8.8\n.target sm_80", target: sm_80, ptx: {address_size: null, target_options: []}}
    address-size-32: {text: ".version 7.8\n.target sm_80\n.address_size 32", target: sm_80, ptx: {address_size: 32}}
    unified: {text: ".version 7.8\n.target sm_80, texmode_unified", target: sm_80, ptx: {target_options: [texmode_unified]}}
    independent: {text: ".version 7.8\n.target sm_80, texmode_independent", target: sm_80, ptx: {target_options: [texmode_independent]}}
    sm_10: {text: ".version 1.4\n.target sm_10, map_f64_to_f32", target: sm_10, ptx: {target_options: [map_f64_to_f32]}}
    sm_21: {text: ".version 3.0\n.target sm_21", target: sm_21, ptx: {version: {major: 3, minor: 0}}}
    compute: {text: ".version 7.0\n.target compute_80", target: compute_80, ptx: {version: {major: 7, minor: 0}}}
files:
  k.ptx: |
    ${header.text}
    .entry k(.param .u32 n) { exit; }
steps:
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      payload_target: ${header.target}
      target_consistency: unchecked
      ptx: ${header.ptx}
      kernels: [{name: k, linkage: local, parameter_bytes: 4, parameters: [{ordinal: 0, offset: 0, size: 4, space: null}]}]
      functions: []
