about: Instructions that make ptxas add an attribute record. Every record that a pinned producer writes must be known.
tags: [cubin, attributes]
matrix:
  use:
    indirect-branch: {arch: sm_80, code: "targets: .branchtargets a, b; brx.idx %n, targets; a: trap; b:"}
    mbarrier: {arch: sm_90, code: ".shared .b64 m; mbarrier.init.shared.b64 [m], %n;"}
    wmma: {arch: sm_80, code: "wmma.store.d.sync.aligned.row.m16n16k16.global.f16 [%p], {%n, %n, %n, %n};"}
    half-atomic: {arch: sm_70, code: ".reg .b16 h; ld.global.b16 h, [%p]; red.global.add.noftz.f16 [%p], h;"}
    short-atomic: {arch: sm_70, code: ".reg .b16 h; atom.global.cas.b16 h, [%p], 1, 2; st.global.b16 [%p+8], h;"}
    cached-load: {arch: sm_70, code: "ld.global.cg.u32 %n, [%p]; st.global.u32 [%p+8], %n;"}
    block-index: {arch: sm_52, code: "mov.u32 %n, %ctaid.x; st.global.u32 [%p], %n;"}
    alloca: {arch: sm_80, code: ".reg .b64 s; alloca.u64 s, %p; st.local.u32 [s], %n; st.global.u64 [%p], s;"}
    register-count: {arch: sm_90a, code: setmaxnreg.dec.sync.aligned.u32 32;}
    dependent-launch: {arch: sm_90, code: griddepcontrol.launch_dependents;}
    tensor-memory-1: {arch: sm_100a, code: "tcgen05.dealloc.cta_group::1.sync.aligned.b32 %n, 32;"}
    tensor-memory-2: {arch: sm_100a, code: "tcgen05.dealloc.cta_group::2.sync.aligned.b32 %n, 32;"}
    launch-control:
      arch: sm_100a
      code: "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%n], [%n+16];"
files:
  k.ptx: |
    .version 8.8
    .target ${use.arch}
    .address_size 64
    .visible .entry k(.param .u64 p, .param .u32 n) .maxnreg 64 {
        .reg .b64 %p;
        .reg .b32 %n;
        ld.param.u64 %p, [p];
        ld.param.u32 %n, [n];
        ${use.code}
        ret;
    }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: "${use.arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${use.arch}
      cubin: {unknown_records: []}
      kernels:
        - {name: k, parameter_bytes: 12, parameter_count: 2, parameters: [{offset: 0, size: 8}, {offset: 8, size: 4}], max_registers: 64}
