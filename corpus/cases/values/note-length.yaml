about: ptxas records its command line in a note. With -g that includes the file names, so the note passes 8 bits.
tags: [values, cubin]
matrix:
  ptxas: {"12.9.86": {major: 12, minor: 9}, "13.4.92": {major: 13, minor: 4}}
files:
  sources/of/a/project/with/folders/inside/folders/as/build/systems/make/them/for/each/target/and/configuration/k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .entry k(.param .u32 n) { ret; }
steps:
  - ptxas:
      version: ${ptxas}
      input: sources/of/a/project/with/folders/inside/folders/as/build/systems/make/them/for/each/target/and/configuration/k.ptx
      arch: sm_100
      options: [-g]
      output: a_name_that_is_as_long_as_those_which_a_build_system_gives_to_each_instantiation_of_a_template.cubin
expect:
  objects:
    - kind: cubin
      target: sm_100
      cubin: {virtual_architecture: 90, toolkit: {major: "${ptxas.major}", minor: "${ptxas.minor}"}}
      kernels: [{name: k, parameter_bytes: 4}]
