about: >
  A kernel that calls a function with more registers, barriers and stack than its own. The linker raises the records, and leaves
  the count in the code section's header as it was.
tags: [shapes, cubin, resources]
matrix:
  arch: [sm_80, sm_90]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .extern .func heavy(.param .u64 p);
    .visible .entry k(.param .u64 p) { .reg .b64 %p; ld.param.u64 %p, [p]; call heavy, (%p); ret; }
  heavy.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - ".visible .func heavy(.param .u64 p) { .reg .b64 %p; .reg .b32 %r<140>; ld.param.u64 %p, [p];\n"
    - repeat: {count: 140, text: "ld.volatile.global.u32 %r{i}, [%p];\n"}
    - repeat: {count: 140, text: "st.volatile.global.u32 [%p], %r{i};\n"}
    - "bar.sync 6; ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", options: [-c], output: k.cubin}
  - ptxas: {version: "13.4.92", input: heavy.ptx, arch: "${arch}", options: [-c], output: heavy.cubin}
  - nvlink: {version: "13.4.92", inputs: [k.cubin, heavy.cubin], arch: "${arch}", output: linked.cubin}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameter_bytes: 8, barriers: 7}], functions: [{name: heavy, linkage: global}]}]
