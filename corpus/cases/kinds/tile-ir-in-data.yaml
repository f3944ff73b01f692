about: Tile IR in a data section, as a program keeps it to hand to the driver. Its magic number alone is no object.
tags: [tile, hidden, host]
files:
  k.cu: __tile_global__ void k(int *out) { *out = 1; }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_100, options: [-std=c++20, -enable-tile, -tilebc], output: k.tilebc}
  - elf: {sections: [{name: .rodata, parts: [{text: "\x7fTileIR\0is no module"}, k.tilebc, {text: more}]}], output: program.so}
expect:
  objects: [{kind: tile_ir, location: {declared: false}, kernels: [{name: _Z1kPi, parameter_bytes: 8}]}]
