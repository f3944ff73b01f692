about: Parallel compressors write several streams, which together are one file. A reader that stops after the first has half a cubin.
tags: [host, stream]
matrix:
  codec: [gzip, xz, bzip2, zstd]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - truncate: {input: k.cubin, at: 1000, output: first}
  - patch: {input: k.cubin, at: 0, replace: 1000, write: "", output: second}
  - ${codec}: {input: first, output: first.packed}
  - ${codec}: {input: second, output: second.packed}
  - concat: {parts: [first.packed, second.packed], output: "k.${codec}"}
expect:
  objects: [{kind: cubin, target: sm_80, kernels: [{name: k}]}]
