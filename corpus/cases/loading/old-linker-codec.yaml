about: nvlink before 12.8 says "Uncompress failed" of relocatable code in zstd. It reads LZ4.
origin: pytorch/pytorch#157791
tags: [loading, compression, relocatable]
matrix:
  codec:
    lz4: {mode: speed, says: ask about the linker's output}
    zstd: {mode: size, says: a linker older than nvlink 12.8 cannot read its zstd}
files:
  k.ptx: ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, options: [-c], output: k.cubin}
  - nvfatbin: {version: "12.9.82", options: [-compress-all, "-compress-mode=${codec.mode}"], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
differ_only_in: [objects.compression]
loads:
  - {gpu: 8.0, verdict: unknown, says: ["${codec.says}"]}
expect:
  objects: [{kind: cubin, compression: "${codec}", cubin: {elf_type: relocatable}, kernels: [{name: k}]}]
