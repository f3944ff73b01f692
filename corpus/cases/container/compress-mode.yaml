about: The default codec went from LZ4 to zstd in CUDA 13. Of the modes, only `size` also compresses a small cubin.
tags: [container, compression]
matrix:
  nvfatbin: {"12.9.82": {default: lz4}, "13.4.92": {default: zstd}}
  mode:
    default: {ptx: "${nvfatbin.default}", cubin: none}
    speed: {ptx: lz4, cubin: none}
    balance: {ptx: zstd, cubin: none}
    size: {ptx: zstd, cubin: zstd}
    none: {ptx: none, cubin: none}
files:
  k.ptx: "\n.version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin:
      version: ${nvfatbin}
      options: ["-compress-mode=${mode}"]
      add: [{cubin: k.cubin, arch: "80"}, {ptx: k.ptx, arch: "80"}]
      output: k.fatbin
differ_only_in: [objects.compression]
expect:
  objects:
    - {kind: cubin, compression: "${mode.cubin}", target: sm_80, kernels: [{name: k, parameters: [{offset: 0, size: 4}]}]}
    - {kind: ptx, compression: "${mode.ptx}", target: sm_80, kernels: [{name: k, parameters: [{offset: 0, size: 4}]}]}
