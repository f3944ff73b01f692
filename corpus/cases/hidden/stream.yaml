about: Compressed code among other data, as in a library that unpacks its kernels itself, or after an installer's script.
tags: [hidden, host, stream]
matrix:
  codec: [gzip, xz, bzip2, zstd]
  content: [k.cubin, k.tar]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - tar: {members: [k.cubin], output: k.tar}
  - ${codec}: {input: "${content}", output: packed}
  - elf: {sections: [{name: .rodata, parts: [{text: before}, packed, {text: after}]}], output: libk.so}
expect:
  objects: [{kind: cubin, location: {declared: false}, kernels: [{name: k}]}]
