about: From sm_90 a linked kernel's shared memory includes 1,024 reserved bytes. A relocatable one's does not.
tags: [resources, cubin]
matrix:
  ptxas: ["12.9.86", "13.4.92"]
  build:
    sm_80: {arch: sm_80, options: [], bytes: 100}
    sm_90: {arch: sm_90, options: [], bytes: 1124}
    sm_90-relocatable: {arch: sm_90, options: [-c], bytes: 100}
    sm_120: {arch: sm_120, options: [], bytes: 1124}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k() {
        .shared .align 4 .b8 tile[100];
        st.volatile.shared.u32 [tile], 1;
        ret;
    }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: "${build.arch}", options: "${build.options}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${build.arch}
      cubin: {virtual_architecture: 80, global_bytes: 0}
      kernels: [{name: k, parameter_bytes: 0, parameters: [], shared_bytes: "${build.bytes}", stack_bytes: 0, local_bytes: 0, barriers: 0}]
