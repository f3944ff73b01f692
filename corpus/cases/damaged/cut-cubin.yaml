about: A cubin that is cut short. nvFatbin packs one without complaint.
tags: [cubin, cut]
class: damaged
matrix:
  cut: {in-half: 1300, in-section-table: 2000, in-program-headers: -8}
  form: [cubin, fatbin]
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: whole.cubin}
  - truncate: {input: whole.cubin, at: "${cut}", output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
  - concat: {parts: "k.${form}", output: "damaged.${form}"}
expect:
  objects: [{kind: cubin, limitations: [{code: malformed_cubin}]}]
