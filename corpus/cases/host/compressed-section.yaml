about: An ELF section with SHF_COMPRESSED, as `objcopy --compress-sections` makes it.
tags: [host, stream]
matrix:
  codec: [zlib, zstd]
  section:
    declared: {name: .nv_fatbin, declared: true}
    hidden: {name: .debug_gpu, declared: false}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: "${section.name}", parts: k.fatbin, compression: "${codec}"}], output: k.o}
oracle_differs:
  - {field: objects, reason: cuobjdump reads a compressed section as it is stored., when: {section: declared}}
expect:
  objects: [{kind: ptx, location: {section: "${section.name}", declared: "${section.declared}"}, kernels: [{name: k}]}]
