about: A Debian package is an `ar` archive of compressed tar archives.
tags: [host, archive, tar, stream]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  debian-binary: "2.0\n"
  control: "Package: k\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - tar: {members: [control], output: control.tar}
  - tar: {members: [{name: usr/lib/libk.so, file: libk.so}], output: data.tar}
  - xz: {input: control.tar, output: control.tar.xz}
  - xz: {input: data.tar, output: data.tar.xz}
  - ar: {members: [debian-binary, control.tar.xz, data.tar.xz], output: k.deb}
oracle_differs:
  - {field: objects, reason: cuobjdump does not open compressed members.}
expect:
  objects: [{kind: ptx, location: {members: [data.tar.xz, usr/lib/libk.so], section: .nv_fatbin, declared: true}, kernels: [{name: k}]}]
