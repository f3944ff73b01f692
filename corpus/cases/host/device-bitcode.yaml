about: With `-foffload-lto`, clang embeds the GPU code as LLVM bitcode. Libraries ship such bitcode too.
tags: [host, llvm, lto]
class: unspecified
matrix:
  place:
    offload-image: {step: {elf: {type: object, sections: [{name: .llvm.offloading, parts: k.offload}], output: k.o}}}
    data-section: {step: {elf: {sections: [{name: .rodata, parts: [{text: before}, k.bc]}], output: libk.so}}}
    member: {step: {zip: {members: [k.bc], output: k.whl}}}
files:
  k.cu: extern "C" __global__ void k(int *out) { *out = 1; }
steps:
  - clang: {version: "0.17.1", input: k.cu, arch: sm_80, emit: bitcode, output: k.bc}
  - offload: {input: k.bc, kind: bitcode, arch: sm_80, output: k.offload}
  - ${place.step}
expect:
  objects: []
  limitations: [{code: unopened_member}]
