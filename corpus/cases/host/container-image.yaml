about: A saved container image is a tar archive of compressed layers, and a layer may hold a wheel.
tags: [host, zip, tar, stream]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  index.json: '{"schemaVersion": 2}'
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - zip: {members: [libk.so], output: k.whl}
  - tar: {members: [{name: opt/k.whl, file: k.whl}], output: layer.tar}
  - gzip: {input: layer.tar, output: layer}
  - tar: {members: [index.json, {name: blobs/sha256/0123, file: layer}], output: image.tar}
  - bzip2: {input: image.tar, output: image.tar.bz2}
expect:
  objects: [{kind: ptx, location: {members: [blobs/sha256/0123, opt/k.whl, libk.so], declared: true}, kernels: [{name: k}]}]
