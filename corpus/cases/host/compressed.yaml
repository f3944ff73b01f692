about: A compressed library or tar archive. The compression adds no name to the path.
tags: [host, tar, stream]
matrix:
  codec:
    gzip: {extension: gz}
    xz: {extension: xz}
    bzip2: {extension: bz2}
    zstd: {extension: zst}
  content:
    library: {file: libk.so, members: []}
    archive: {file: k.tar, members: [lib/libk.so]}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - tar: {members: [{name: lib/libk.so, file: libk.so}], output: k.tar}
  - ${codec}: {input: "${content.file}", output: "${content.file}.${codec.extension}"}
expect:
  input: {format: "${codec}"}
  objects: [{kind: ptx, location: {members: "${content.members}", section: .nv_fatbin, declared: true}, kernels: [{name: k}]}]
