about: Bytes that are not zeros and that no entry accounts for could be code. The containers around them are still read.
tags: [container, gaps]
class: damaged
matrix:
  stray:
    between: {parts: [k.fatbin, {text: "8 bytes!"}, k.fatbin]}
    after: {parts: [k.fatbin, k.fatbin, {u8: 1}]}
    after-zeros: {parts: [k.fatbin, k.fatbin, {zeros: 64}, {text: "8 bytes!"}]}
  place:
    bare: {step: {concat: {parts: "${stray.parts}", output: damaged.fatbin}}}
    section: {step: {elf: {sections: [{name: .nv_fatbin, parts: "${stray.parts}"}], output: damaged.so}}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - ${place.step}
expect:
  objects: {repeat: 2, item: {kind: ptx, inspection: complete, kernels: [{name: k}]}}
  limitations: [{code: unaccounted_bytes}]
