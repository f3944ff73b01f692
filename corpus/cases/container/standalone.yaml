about: A fatbinary, a cubin and PTX are inputs of their own, with no host file around them and no telling extension.
origin: morluto/rea#6494
tags: [container, standalone]
matrix:
  format:
    fatbin: {kind: cubin, container: 0, offset: 16, consistency: consistent}
    cubin: {kind: cubin, container: null, offset: 0, consistency: unchecked}
    ptx: {kind: ptx, container: null, offset: 0, consistency: unchecked}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry alone(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
  - concat: {parts: "k.${format}", output: fixture.bin}
expect:
  input: {format: "${format}"}
  objects:
    - kind: ${format.kind}
      location: {members: [], section: null, declared: true, container: "${format.container}", offset: "${format.offset}"}
      target: sm_80
      target_consistency: ${format.consistency}
      kernels: [{name: alone, parameter_bytes: 4}]
