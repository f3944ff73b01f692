about: >
  Each sort of symbol in shipped cubins: local, weak, common and external variables of every space, tables of function pointers,
  jump tables, and a kernel whose address is taken. Only defined functions with the entry bit are kernels.
tags: [shapes, cubin, functions, relocatable]
matrix:
  arch: [sm_80, sm_100]
  stage:
    ptx: {kind: ptx, file: k.ptx, kernels: [{name: __child, linkage: weak, parameter_bytes: 2}, {name: k, linkage: global, parameter_bytes: 4}]}
    relocatable: {kind: cubin, file: k.cubin, kernels: [{parameter_count: 1}, {parameter_count: 1}]}
    debug: {kind: cubin, file: debug.cubin, kernels: [{parameter_count: 1}, {parameter_count: 1}]}
    linked: {kind: cubin, file: linked.cubin, kernels: [{parameter_count: 1}, {parameter_count: 1}]}
    partly-linked: {kind: cubin, file: partly.cubin, kernels: [{parameter_count: 1}, {parameter_count: 1}]}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .extern .global .u32 outside;
    .extern .const .u32 outside_constant;
    .extern .shared .u32 outside_shared;
    .extern .shared .align 16 .b8 dynamic[];
    .global .u32 own = 1;
    .const .u32 own_constant = 2;
    .weak .global .u32 weak_global = 3;
    .weak .shared .u32 weak_shared;
    .visible .shared .u32 visible_shared;
    .common .global .u32 common;
    .visible .global .attribute(.managed) .u32 managed;
    .extern .func outside_function();
    .weak .func weak_function() { ret; }
    .func own_function() { ret; }
    .weak .entry __child(.param .u16 n) { ret; }
    .visible .global .u64 pointers[4] = {weak_function, own_function, outside_function, __child};
    .visible .entry k(.param .u32 n) {
        .reg .b32 %n, %v;
        .reg .b64 %f;
        ld.param.u32 %n, [n];
        ld.global.u64 %f, [pointers];
        signature: .callprototype _ ();
        call %f, signature;
        targets: .branchtargets a, b, c;
        brx.idx %n, targets;
    a:  ld.const.u32 %v, [outside_constant]; st.global.u32 [outside], %v; st.global.u32 [common], %v;
    b:  ld.const.u32 %v, [own_constant]; st.global.u32 [own], %v; st.global.u32 [weak_global], %v;
    c:  st.shared.u32 [outside_shared], %n; st.shared.u32 [weak_shared], %n; st.shared.u32 [visible_shared], %n;
        st.shared.u32 [dynamic], %n;
        ret;
    }
  outside.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .global .u32 outside;
    .visible .const .u32 outside_constant = 4;
    .visible .shared .u32 outside_shared;
    .visible .func outside_function() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", options: [-c], output: k.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", options: [-c, -g], output: debug.cubin}
  - ptxas: {version: "13.4.92", input: outside.ptx, arch: "${arch}", options: [-c], output: outside.cubin}
  - nvlink: {version: "13.4.92", inputs: [k.cubin, outside.cubin], arch: "${arch}", output: linked.cubin}
  - nvlink: {version: "13.4.92", inputs: [k.cubin, outside.cubin], arch: "${arch}", options: [-r], output: partly.cubin}
  - concat: {parts: "${stage.file}", output: "fixture.${stage.kind}"}
expect:
  objects: [{kind: "${stage.kind}", kernels: "${stage.kernels}"}]
