about: A wheel holds GPU code at every depth, and under names that must never become paths.
tags: [host, zip, archive]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: k.o}
  - ar: {members: [k.o], output: libk.a}
  - zip: {members: [libk.a], output: inner.zip}
  - zip: {members: [{name: data/größe 1.cubin, file: k.cubin}, {name: data/no-extension, file: k.ptx}, k.fatbin, inner.zip], output: pkg.whl}
expect:
  objects:
    - {kind: cubin, location: {members: [data/größe 1.cubin], container: null}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: [data/no-extension], container: null}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: [k.fatbin], container: 0}, kernels: [{name: k}]}
    - {kind: ptx, location: {members: [inner.zip, libk.a, k.o], section: .nv_fatbin, container: 1}, kernels: [{name: k}]}
