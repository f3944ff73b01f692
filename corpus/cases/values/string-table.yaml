about: >
  Variables with long names fill the string table. So the kernel's name, the symbols, the records and the section table all lie
  beyond 16, 20 or 24 bits, and in PTX the kernel does.
tags: [values, names, large]
matrix:
  bits: {16: {variables: 2}, 20: {variables: 17}, 24: {variables: 257}}
  form: [ptx, cubin]
files:
  name.txt: {repeat: {count: 4096, text: variable_number_}}
  k.ptx:
    - ".version 8.8\n.target sm_90\n.address_size 64\n"
    - {repeat: "${bits.variables}", item: [".visible .global .b8 ", {file: name.txt}, "${index};\n"]}
    - ".visible .entry k(.param .u8 a, .param .u32 b) .maxntid 96 { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-all], add: [{"${form}": "k.${form}", arch: "90"}], output: k.fatbin}
expect:
  objects:
    - kind: ${form}
      compression: zstd
      kernels: [{name: k, parameters: [{offset: 0, size: 1}, {offset: 4, size: 4}], max_threads: [96, 1, 1]}]
