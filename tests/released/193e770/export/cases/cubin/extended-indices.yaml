about: >
  66,010 sections need the extended count and .symtab_shndx. One kernel lies in section 0xfff2, is stored directly, and so
  looks like SHN_COMMON.
origin: morluto/rea#6600
tags: [cubin, large]
on_demand: true
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - repeat: {count: 22000, text: ".visible .entry k{i}(.param .u32 a){ret;}\n"}
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: {repeat: 22000, item: {parameter_bytes: 4, parameter_count: 1}}, functions: []}]
