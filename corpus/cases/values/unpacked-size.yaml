about: >
  Cubins that unpack to more than each width, and to more than the 64 MiB at which readers like to stop. Shipped ones reach
  134 MB. In a group, the second member's offset is as large.
origin: vosen/ZLUDA#388
tags: [values, container, compression, large]
matrix:
  build:
    lz4-65536: {variables: 1, codec: lz4, options: [-compress-mode=speed]}
    lz4-1048576: {variables: 16, codec: lz4, options: [-compress-mode=speed]}
    zstd-67108864: {variables: 1024, codec: zstd, options: []}
    group-65536: {variables: 1, codec: zstd, options: [-concat]}
    group-1048576: {variables: 16, codec: zstd, options: [-concat]}
files:
  # Long names make the bulk, since cuobjdump takes seconds to print each megabyte of data.
  name.txt: {repeat: {count: 4096, text: variable_number_}}
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - {repeat: "${build.variables}", item: [".visible .global .b8 ", {file: name.txt}, "${index};\n"]}
    - ".visible .entry k(.param .u32 n) { ret; }\n"
  after.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry after(.param .u8 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - ptxas: {version: "13.4.92", input: after.ptx, arch: sm_86, output: after.cubin}
  - nvfatbin:
      version: "13.4.92"
      options: [-compress-all, "${build.options}"]
      add: [{cubin: k.cubin, arch: "80"}, {cubin: after.cubin, arch: "86"}]
      output: k.fatbin
expect:
  objects:
    - {kind: cubin, target: sm_80, compression: "${build.codec}", cubin: {global_bytes: "${build.variables}"}, kernels: [{name: k, parameter_bytes: 4}]}
    - {kind: cubin, target: sm_86, compression: "${build.codec}", cubin: {global_bytes: 0}, kernels: [{name: after, parameter_bytes: 1}]}
