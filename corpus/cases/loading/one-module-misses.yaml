about: Each container is judged alone. A library can cover a GPU in one module and miss it in another.
tags: [loading, host]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: 80.cubin}
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_90, output: 90.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 80.cubin, arch: "80"}, {cubin: 90.cubin, arch: "90"}], output: both.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 80.cubin, arch: "80"}], output: old.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: [both.fatbin, old.fatbin]}], output: libk.so}
loads:
  - {gpu: 8.0, verdict: cubin}
  - {gpu: 9.0, verdict: fails, error: 209}
expect:
  objects:
    - {kind: cubin, target: sm_80, location: {container: 0}}
    - {kind: cubin, target: sm_90, location: {container: 0}}
    - {kind: cubin, target: sm_80, location: {container: 1}}
