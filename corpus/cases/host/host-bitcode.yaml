about: An object from clang's `-flto` is bitcode. If it names a fatbinary's section, it holds one that only the link lays out.
tags: [host, llvm, lto]
class: unspecified
matrix:
  section:
    fatbinary: {name: .nv_fatbin, limitations: [{code: unopened_member}]}
    offload-image: {name: .llvm.offloading, limitations: [{code: unopened_member}]}
    other: {name: .rodata, limitations: []}
files:
  host.ll: |
    @data = private constant [4 x i8] c"data", section "${section.name}"
    @pointer = global ptr @data
steps:
  - clang: {version: "0.17.1", input: host.ll, arch: sm_80, emit: host_bitcode, output: k.o}
expect:
  input: {format: compiler_ir}
  objects: []
  limitations: ${section.limitations}
