about: A wheel that holds its library compressed, to be unpacked on first use.
tags: [host, zip, stream]
matrix:
  member:
    libk.so.gz: {step: gzip, input: libk.so, members: [libk.so.gz]}
    libk.so.zst: {step: zstd, input: libk.so, members: [libk.so.zst]}
    k.tar.gz: {step: gzip, input: k.tar, members: [k.tar.gz, libk.so]}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - tar: {members: [libk.so], output: k.tar}
  - ${member.step}: {input: "${member.input}", output: "${member}"}
  - zip: {members: ["${member}"], output: k.whl}
expect:
  objects: [{kind: ptx, location: {members: "${member.members}", section: .nv_fatbin, declared: true}, kernels: [{name: k}]}]
