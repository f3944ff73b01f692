about: Compressed data is padded to 8 bytes, and a decoder that is given the padding fails. Names of each length vary it.
tags: [container, compression]
matrix:
  codec: {lz4: {mode: speed}, zstd: {mode: balance}}
  name: [k, kw, kwx, kwxy, kwxyz, kwxyzq, kwxyzqj, kwxyzqjh]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry ${name}() { ret; }\n"
steps:
  - nvfatbin: {version: "13.5.76", options: ["-compress-mode=${codec.mode}"], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
differ_only_in: [objects.compression, objects.kernels.name]
expect:
  objects:
    - kind: ptx
      compression: ${codec}
      target: sm_80
      target_consistency: consistent
      ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}
      kernels: [{name: "${name}", linkage: global, parameter_bytes: 0, parameters: []}]
