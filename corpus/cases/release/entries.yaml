about: >
  PTX and cubins with and without strings, from every minor release of nvFatbin, raw and in each codec. Before 12.8 there are no
  modes. `cargo xtask release` adds the next row.
tags: [release, container, compression]
matrix:
  nvfatbin:
    "12.4.127": {codec: lz4, speed: [], size: [], smallest: lz4}
    "12.5.82": {codec: lz4, speed: [], size: [], smallest: lz4}
    "12.6.77": {codec: lz4, speed: [], size: [], smallest: lz4}
    "12.8.90": {codec: lz4, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "12.9.82": {codec: lz4, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "13.0.85": {codec: zstd, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "13.1.115": {codec: zstd, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "13.2.86": {codec: zstd, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "13.3.29": {codec: zstd, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "13.4.92": {codec: zstd, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
    "13.5.76": {codec: zstd, speed: [-compress-mode=speed], size: [-compress-mode=size], smallest: zstd}
  packing:
    default: {options: [], ptx: "${nvfatbin.codec}", cubin: none, debug: false}
    raw: {options: [-compress=false], ptx: none, cubin: none, debug: false}
    speed: {options: [-compress-all, "${nvfatbin.speed}"], ptx: lz4, cubin: lz4, debug: false}
    size-debug: {options: [-g, "${nvfatbin.size}"], ptx: "${nvfatbin.smallest}", cubin: "${nvfatbin.smallest}", debug: true}
files:
  # Before 13.0 the first line is dropped.
  k.ptx: "\n.version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u8 a, .param .u64 b) { ret; }\n"
steps:
  - ptxas: {version: "12.4.131", input: k.ptx, arch: sm_80, output: 80.cubin}
  - ptxas: {version: "12.4.131", input: k.ptx, arch: sm_90a, output: 90a.cubin}
  - nvfatbin:
      version: ${nvfatbin}
      options: ${packing.options}
      add:
        - {cubin: 90a.cubin, arch: 90a, id: k.cu}
        - {ptx: k.ptx, arch: "80", id: a longer name.cu, options: -O2}
        - {cubin: 80.cubin, arch: "80"}
      output: k.fatbin
expect:
  objects:
    - kind: cubin
      target: sm_90a
      compression: ${packing.cubin}
      header: {identifier: k.cu, code_version: {major: 1, minor: 7}, debug: "${packing.debug}"}
      kernels: [{name: k, parameter_bytes: 16}]
    - kind: ptx
      target: sm_80
      compression: ${packing.ptx}
      header: {identifier: a longer name.cu, options: -O2, code_version: {major: 8, minor: 0}, host: linux, address_bits: 64}
      kernels: [{name: k, parameters: [{offset: 0, size: 1}, {offset: 8, size: 8}]}]
    - {kind: cubin, target: sm_80, compression: "${packing.cubin}", target_consistency: consistent, kernels: [{name: k, parameter_bytes: 16}]}
