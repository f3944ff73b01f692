about: From sm_100 a cubin's entry has flag bit 24, and a descriptor that holds binary data in place of options.
tags: [container, header, mercury]
matrix:
  packer: {nvfatbin: {version: "13.4.92"}, fatbinary: {version: "13.5.37"}}
  arch: {90a: {mercury: false}, 100a: {mercury: true}}
  codec: {none: {option: -compress=false}, zstd: {option: -compress-all}}
files:
  k.ptx: ".version 8.8\n.target sm_${arch}\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "sm_${arch}", output: k.cubin}
  - ${packer}:
      version: ${packer.version}
      options: ["-64", "${codec.option}"]
      add: [{cubin: k.cubin, arch: "${arch}", id: "${packer}"}]
      output: k.fatbin
expect:
  objects:
    - kind: cubin
      target: sm_${arch}
      compression: ${codec}
      header: {code_version: {major: 1, minor: 8}, options: null, mercury: "${arch.mercury}"}
      kernels: [{name: k}]
