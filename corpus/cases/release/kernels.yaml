about: >
  One module with each sort of kernel, function and variable, from every minor release of ptxas. `cargo xtask release` adds the
  next row.
tags: [release, cubin]
matrix:
  ptxas:
    "11.7.99": {major: 11, minor: 7, abi: 7, oldest: sm_50, newest: sm_87, newest_abi: 7}
    "11.8.89": {major: 11, minor: 8, abi: 7, oldest: sm_50, newest: sm_90, newest_abi: 7}
    "12.0.140": {major: 12, minor: 0, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.1.105": {major: 12, minor: 1, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.2.140": {major: 12, minor: 2, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.3.107": {major: 12, minor: 3, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.4.131": {major: 12, minor: 4, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.5.82": {major: 12, minor: 5, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.6.85": {major: 12, minor: 6, abi: 7, oldest: sm_50, newest: sm_90a, newest_abi: 7}
    "12.8.93": {major: 12, minor: 8, abi: 7, oldest: sm_50, newest: sm_120a, newest_abi: 8}
    "12.9.86": {major: 12, minor: 9, abi: 7, oldest: sm_50, newest: sm_121a, newest_abi: 8}
    "13.0.88": {major: 13, minor: 0, abi: 8, oldest: sm_75, newest: sm_121a, newest_abi: 8}
    "13.1.115": {major: 13, minor: 1, abi: 8, oldest: sm_75, newest: sm_121a, newest_abi: 8}
    "13.2.86": {major: 13, minor: 2, abi: 8, oldest: sm_75, newest: sm_121a, newest_abi: 8}
    "13.3.73": {major: 13, minor: 3, abi: 8, oldest: sm_75, newest: sm_121a, newest_abi: 8}
    "13.4.92": {major: 13, minor: 4, abi: 8, oldest: sm_75, newest: sm_121a, newest_abi: 8}
    "13.5.37": {major: 13, minor: 5, abi: 8, oldest: sm_75, newest: sm_121a, newest_abi: 8}
  build:
    oldest: {arch: "${ptxas.oldest}", options: [], abi: "${ptxas.abi}", type: executable, stack: 64}
    sm_80: {arch: sm_80, options: [], abi: "${ptxas.abi}", type: executable, stack: 64}
    relocatable: {arch: sm_80, options: [-c], abi: "${ptxas.abi}", type: relocatable, stack: 0}
    newest: {arch: "${ptxas.newest}", options: [], abi: "${ptxas.newest_abi}", type: executable, stack: 64}
files:
  k.ptx: |
    .version 7.7
    .target sm_50
    .address_size 64
    .visible .global .align 4 .u32 filled[3] = {1, 2, 3};
    .visible .global .align 4 .b8 blank[500];
    .visible .const .align 4 .u32 table[5] = {5, 6, 7, 8, 9};
    .visible .func (.param .u32 r) helper(.param .u32 a) { .reg .u32 %a; ld.param.u32 %a, [a]; st.param.u32 [r], %a; ret; }
    .weak .entry empty() .reqntid 8, 4, 2 { ret; }
    .visible .entry framed(.param .u64 .ptr .global .align 16 out, .param .u16 n) .maxnreg 40 {
        .local .align 8 .b8 array[64];
        .reg .u64 %o, %p;
        ld.param.u64 %o, [out];
        mov.u64 %p, array;
        add.u64 %p, %p, %o;
        st.local.u64 [array], %o;
        ld.local.u64 %p, [%p];
        st.global.u64 [%o], %p;
        ret;
    }
    .entry tiled(.param .u8 a, .param .align 16 .b8 b[300]) .maxntid 256, 2 {
        .shared .align 4 .b8 tile[400];
        st.volatile.shared.u32 [tile], 1;
        bar.sync 3;
        ret;
    }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "${build.arch}", options: "${build.options}", output: k.cubin}
oracle_differs:
  - field: objects
    reason: cuobjdump takes these releases' sm_90 cubins for files without device code.
    when: {ptxas: ["12.0.140", "12.1.105", "12.2.140"], build: [newest]}
expect:
  objects:
    - kind: cubin
      target: ${build.arch}
      cubin:
        abi: ${build.abi}
        elf_type: ${build.type}
        virtual_architecture: 50
        toolkit: {major: "${ptxas.major}", minor: "${ptxas.minor}"}
        global_bytes: 512
      kernels:
        - name: tiled
          linkage: local
          parameter_bytes: 316
          parameters: [{offset: 0, size: 1}, {offset: 16, size: 300}]
          barriers: 4
          max_threads: [256, 2, 1]
        - name: framed
          linkage: global
          parameter_bytes: 10
          parameters: [{offset: 0, size: 8, record: v1, space: global, pointee_alignment: 16}, {offset: 8, size: 2}]
          stack_bytes: ${build.stack}
          shared_bytes: 0
          max_registers: 40
        - {name: empty, linkage: weak, parameter_bytes: 0, parameters: [], barriers: 0, required_threads: [8, 4, 2]}
