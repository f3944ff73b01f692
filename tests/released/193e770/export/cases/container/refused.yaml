about: What nvFatbin refuses, with its result codes.
tags: [container, refusal]
matrix:
  call:
    prefixed-arch: {options: [], entry: {ptx: k.ptx, arch: sm_80}, refusal: AddPTX returned 9}
    no-version: {options: [], entry: {ptx: other, arch: "80"}, refusal: AddPTX returned 4}
    other-number: {options: [], entry: {cubin: k.cubin, arch: "90"}, refusal: AddCubin returned 2}
    not-elf: {options: [], entry: {cubin: k.ptx, arch: "80"}, refusal: AddCubin returned 3}
    cubin-in-32-bits: {options: ["-32"], entry: {cubin: k.cubin, arch: "80"}, refusal: AddCubin returned 3}
    not-lto-ir: {options: [], entry: {lto_ir: other, arch: "80"}, refusal: AddLTOIR returned 1}
    both-sizes: {options: ["-32", "-64"], entry: [], refusal: Create returned 8}
    uncompressed-group: {options: [-concat, -compress=false], entry: [], refusal: Create returned 8}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
  other: This is no kind of GPU code, and it is long enough to have a header.
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: "${call.options}", add: ["${call.entry}"], output: k.fatbin}
producer_refuses: ${call.refusal}
