about: A header alone is a valid module. Its list of kernels is known, and empty.
tags: [empty]
matrix:
  build:
    ptx: {form: ptx, ptxas: "13.4.92", arch: sm_80}
    abi7: {form: cubin, ptxas: "12.9.86", arch: sm_80}
    abi8: {form: cubin, ptxas: "13.4.92", arch: sm_80}
    mercury: {form: cubin, ptxas: "13.4.92", arch: sm_100}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n"
steps:
  - ptxas: {version: "${build.ptxas}", input: k.ptx, arch: "${build.arch}", output: k.cubin}
  - concat: {parts: "k.${build.form}", output: "fixture.${build.form}"}
expect:
  objects: [{kind: "${build.form}", target: "${build.arch}", kernels: [], functions: []}]
