about: Thousands of kernels in one cubin. A reader that copies a table for each kernel runs out of memory.
origin: DataDog/datadog-agent#33902
tags: [cubin, large]
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n"
    - repeat: {count: 2000, text: ".visible .entry k{i}(.param .u32 a){ret;}\n"}
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=size], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, kernels: {repeat: 2000, item: {parameter_bytes: 4, parameter_count: 1}}}]
