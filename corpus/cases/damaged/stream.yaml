about: The second of two compressed streams is cut, or has lost its magic number. The first is still read.
tags: [host, stream]
class: damaged
matrix:
  codec: [gzip, xz, bzip2, zstd]
  fault:
    cut: {step: {truncate: {input: whole, at: 20, output: second}}, code: decompression_failed}
    magic: {step: {patch: {input: whole, at: 1, write: "?", output: second}}, code: unaccounted_bytes}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - ${codec}: {input: libk.so, output: whole}
  - ${fault.step}
  - concat: {parts: [whole, second], output: "damaged.${codec}"}
expect:
  objects: [{kind: ptx, location: {section: .nv_fatbin}, kernels: [{name: k}]}]
  limitations: [{code: "${fault.code}"}]
