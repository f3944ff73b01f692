about: >
  A wheel like bitsandbytes's has a library for each CUDA release, of which a program loads one. Like cuBLASLt, the newer one
  also has a module for sm_90a alone, and both hold a kernel twice.
tags: [loading, host]
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry _Z4fillIfEvPT_(.param .u64 p) { ret; }\n"
  hopper.ptx: ".version 8.0\n.target sm_90a\n.address_size 64\n.visible .entry _Z6hopperv() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: 12.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: 13.cubin}
  - ptxas: {version: "13.4.92", input: hopper.ptx, arch: sm_90a, output: hopper.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{cubin: 12.cubin, arch: "80"}, {ptx: k.ptx, arch: "80"}], output: 12.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 13.cubin, arch: "80"}], output: 13.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: hopper.cubin, arch: 90a}], output: hopper.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: [12.fatbin, 12.fatbin]}], output: libk_cuda12.so}
  - elf: {sections: [{name: .nv_fatbin, parts: [13.fatbin, 13.fatbin, hopper.fatbin]}], output: libk_cuda13.so}
  - zip: {members: [libk_cuda12.so, libk_cuda13.so], output: k.whl}
loads:
  - {gpu: 7.0, verdict: fails, error: 209, support: none}
  - {gpu: 8.6, driver: 550, verdict: fails, error: 209, support: some}
expect:
  objects:
    - {kind: cubin, target: sm_80, location: {members: [libk_cuda12.so]}}
    - {kind: ptx, target: sm_80}
    - {kind: cubin, target: sm_80}
    - {kind: ptx, target: sm_80}
    - {kind: cubin, target: sm_80, location: {members: [libk_cuda13.so]}}
    - {kind: cubin, target: sm_80}
    - {kind: cubin, target: sm_90a, kernels: [{name: _Z6hopperv}]}
