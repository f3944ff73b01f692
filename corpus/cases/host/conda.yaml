about: A conda package is a zip file of two `.tar.zst` archives.
tags: [host, zip, tar, stream]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  metadata.json: '{"conda_pkg_format_version": 2}'
  index.json: '{"name": "k"}'
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - tar: {format: pax, members: [{name: lib/libk.so, file: libk.so}], output: pkg.tar}
  - tar: {format: pax, members: [{name: info/index.json, file: index.json}], output: info.tar}
  - zstd: {input: pkg.tar, omit_size: true, output: pkg-k.tar.zst}
  - zstd: {input: info.tar, omit_size: true, output: info-k.tar.zst}
  - zip: {method: stored, members: [metadata.json, pkg-k.tar.zst, info-k.tar.zst], output: k.conda}
loads:
  - {gpu: 8.0, driver: 580, verdict: jit}
expect:
  objects: [{kind: ptx, location: {members: [pkg-k.tar.zst, lib/libk.so], section: .nv_fatbin, declared: true}, kernels: [{name: k}]}]
