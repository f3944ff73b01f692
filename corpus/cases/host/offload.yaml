about: clang's new offload driver wraps each image in a header of LLVM's, in a section that cuobjdump does not read.
tags: [host, hidden, llvm]
matrix:
  image:
    cubin: {file: k.cubin, kind: object, payload: cubin}
    ptx: {file: k.ptx, kind: ptx, payload: ptx}
    fatbinary: {file: k.fatbin, kind: fatbinary, payload: ptx}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - offload: {input: "${image.file}", kind: "${image.kind}", arch: sm_80, output: k.offload}
  - elf: {type: object, sections: [{name: .llvm.offloading, parts: k.offload}], output: k.o}
expect:
  objects: [{kind: "${image.payload}", location: {section: .llvm.offloading, declared: false}, kernels: [{name: k}]}]
