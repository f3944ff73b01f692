about: A device function is no kernel, whether it has a text section of its own or lies inside its caller's.
tags: [cubin, functions]
matrix:
  arch: {sm_80: {ptxas: "12.9.86"}, sm_90: {ptxas: "13.4.92"}, sm_100: {ptxas: "13.4.92"}}
  build:
    plain: {options: [], name: $k$helper, type: executable}
    debug: {options: [-g], name: helper, type: executable}
    relocatable: {options: [-c], name: helper, type: relocatable}
    extensible: {options: [-ewp], name: $k$helper, type: extensible_whole_program}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .func helper(.reg .u64 %p) { st.global.u32 [%p], 1; ret; }
    .visible .entry k(.param .u64 out) {
        .reg .u64 %p;
        ld.param.u64 %p, [out];
        call helper, (%p);
        ret;
    }
steps:
  - ptxas: {version: "${arch.ptxas}", input: k.ptx, arch: "${arch}", options: "${build.options}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${arch}
      cubin: {elf_type: "${build.type}", virtual_architecture: 80}
      kernels: [{name: k, linkage: global, parameter_count: 1, parameters: [{offset: 0, size: 8}], shared_bytes: 0}]
      functions: [{name: "${build.name}", linkage: local}]
