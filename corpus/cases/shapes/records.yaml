about: >
  Instructions that add an attribute record. All but the last occur in shipped libraries. A reader
  that refuses what it has not seen fails on each.
origin: mikex86/LibreCuda#10
tags: [shapes, cubin, attributes]
matrix:
  use:
    explicit-caching: {id: "01 21", ptxas: "12.9.86", isa: "8.8", arch: sm_50, code: "ld.global.ca.u32 %n, [%p+8];"}
    cache-modifiers: {id: "04 25", ptxas: "11.8.89", isa: "7.8", arch: sm_35, code: "ld.global.cg.u32 %n, [%p+8];"}
    register-map:
      {id: "04 40", ptxas: "13.4.92", isa: "8.8", arch: sm_90,
       code: "cp.async.ca.shared.global [%n], [%p], 4; cp.async.mbarrier.arrive.noinc.shared.b64 [%n+8];"}
    unused-load:
      {id: "04 44", ptxas: "13.4.92", isa: "8.8", arch: sm_100,
       code: "ld.shared.v4.u32 {%n, %a, %b, %c}, [%n]; add.u32 %n, %n, %a; add.u32 %n, %n, %c;"}
    launch-control:
      {id: "01 62", ptxas: "13.4.92", isa: "8.8", arch: sm_100a,
       code: "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%n], [%n+16];"}
    ignore-bounds:
      {id: "04 65", ptxas: "13.5.37", isa: "9.5", arch: sm_100a,
       code: "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob [%n], [%p], 64, %n, %n, [%n+8];"}
files:
  k.ptx: |
    .version ${use.isa}
    .target ${use.arch}
    .address_size 64
    .visible .entry k(.param .u64 p, .param .u32 n) .maxntid 96 {
        .reg .b64 %p;
        .reg .b32 %n, %a, %b, %c;
        ld.param.u64 %p, [p];
        ld.param.u32 %n, [n];
        ${use.code}
        st.global.u32 [%p], %n;
        ret;
    }
steps:
  - ptxas: {version: "${use.ptxas}", input: k.ptx, arch: "${use.arch}", output: k.cubin}
  # This changes nothing. It fails unless the kernel has the record.
  - patch: {input: k.cubin, at: {section: .nv.info.k, find: {hex: "${use.id}"}}, write: "", output: k.cubin}
oracle_differs:
  - {field: objects, reason: cuobjdump no longer reads sm_35., when: {use: [cache-modifiers]}}
expect:
  objects:
    - kind: cubin
      target: ${use.arch}
      kernels: [{name: k, parameters: [{offset: 0, size: 8}, {offset: 8, size: 4}], max_threads: [96, 1, 1]}]
