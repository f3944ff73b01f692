about: Each source file that instantiates a template gets its own copy of the kernel, and the host linker keeps them all.
origin: NVIDIA/cuvs#1577
tags: [size, host]
files:
  k.ptx: |
    .version 8.0
    .target sm_80
    .address_size 64
    .weak .entry _Z4fillIfEvPT_(.param .u64 p) { .reg .u64 a; ld.param.u64 a, [p]; st.u32 [a], 0; ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: 80.cubin}
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_86, output: 86.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 80.cubin, arch: "80"}], output: one.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 80.cubin, arch: "80"}, {cubin: 86.cubin, arch: "86"}], output: two.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: [one.fatbin, one.fatbin, two.fatbin]}], output: libk.so}
expect:
  objects:
    - {target: sm_80, location: {container: 0}, kernels: [{name: _Z4fillIfEvPT_, linkage: weak}]}
    - {target: sm_80, location: {container: 1}, kernels: [{name: _Z4fillIfEvPT_, linkage: weak}]}
    - {target: sm_80, location: {container: 2}, kernels: [{name: _Z4fillIfEvPT_, linkage: weak}]}
    - {target: sm_86, location: {container: 2}, kernels: [{name: _Z4fillIfEvPT_, linkage: weak}]}
