about: A Windows DLL that holds sm_90 alone has no kernel image for an 8.6 GPU.
origin: leejet/stable-diffusion.cpp#1061
tags: [loading, host]
files:
  k.ptx: ".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_90, output: k.cubin}
  - nvfatbin: {version: "12.9.82", options: [-host=windows], add: [{cubin: k.cubin, arch: "90"}], output: k.fatbin}
  - pe: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.dll}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux finds no device code in a DLL.}
loads:
  - {gpu: 8.6, verdict: fails, error: 209}
  - {gpu: 9.0, verdict: cubin}
expect:
  objects: [{kind: cubin, target: sm_90, header: {host: windows}, location: {section: .nv_fatb}, kernels: [{name: k}]}]
