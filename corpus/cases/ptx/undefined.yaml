about: >
  What a module needs from elsewhere: every external variable, and the external functions that it uses. A launch supplies
  dynamic shared memory, and the host supplies references.
origin: NVIDIA/multi-gpu-programming-models#24
tags: [ptx, functions, undefined]
matrix:
  text:
    called: {before: ".extern .func f(); .extern .func e();", body: "call f; call e;", undefined: [e, f]}
    only-in-a-comment: {before: ".extern .func f();", body: "/* call f; */", undefined: []}
    declared-in-body: {before: "", body: ".extern .func f(); call f;", undefined: [f]}
    in-a-table: {before: ".extern .func f(); .visible .global .u64 table[1] = {f};", body: "", undefined: [f]}
    variables: {before: ".extern .global .u32 g, h; .extern .const .b8 c[];", body: "", undefined: [c, g, h]}
    numbered: {before: ".extern .global .u32 g<4>;", body: "st.global.u32 [g2], 1;", undefined: [g2]}
    defined-later: {before: ".extern .global .u32 g; .visible .global .u32 g;", body: "", undefined: []}
    shared:
      before: ".extern .shared .b8 dynamic[]; .extern .shared .u32 fixed;"
      body: "st.shared.u32 [dynamic], 1; st.shared.u32 [fixed], 1;"
      undefined: [fixed]
    references: {before: ".extern .global .texref t; .global .surfref s;", body: "", undefined: []}
    aliased: {before: ".visible .func f() { ret; } .extern .func a(); .alias a, f;", body: "call a;", undefined: []}
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    ${text.before}
    .visible .entry k() { ${text.body} ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: [{name: k}], undefined: "${text.undefined}"}]
