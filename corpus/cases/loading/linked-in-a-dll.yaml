about: A DLL cuts `__nv_relfatbin` to `__nv_rel`. What is in it is the device linker's input all the same.
tags: [loading, host, relocatable]
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, options: [-c], output: k.cubin}
  - nvlink: {version: "13.4.92", inputs: [k.cubin], arch: sm_80, output: linked.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}, {ptx: k.ptx, arch: "80"}], output: input.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: linked.cubin, arch: "80"}], output: output.fatbin}
  - pe: {sections: [{name: __nv_relfatbin, parts: input.fatbin}, {name: .nv_fatbin, parts: output.fatbin}], output: k.dll}
oracle_differs:
  - {field: objects, reason: cuobjdump for Linux finds no device code in a DLL.}
loads:
  - {gpu: 8.0, verdict: cubin, support: all}
  - {gpu: 9.0, verdict: unknown, says: [may link again]}
expect:
  objects:
    - {kind: cubin, location: {section: __nv_rel}, cubin: {elf_type: relocatable}}
    - {kind: ptx, location: {section: __nv_rel}}
    - {kind: cubin, location: {section: .nv_fatb}, cubin: {elf_type: executable}}
