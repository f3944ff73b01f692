about: nvlink joins two cubins. Before that the callee is undefined, and so no function of the caller's cubin.
tags: [cubin, functions, nvlink]
matrix:
  arch: [sm_80, sm_100]
  file:
    caller: {type: relocatable, kernels: [{name: k}], functions: []}
    callee: {type: relocatable, kernels: [], functions: [{name: helper, linkage: global}]}
    linked: {type: executable, kernels: [{name: k}], functions: [{name: helper, linkage: global}]}
files:
  head: ".version 8.8\n.target sm_80\n.address_size 64\n"
  caller.ptx: [{file: head}, ".extern .func helper();\n.visible .entry k() { call helper; ret; }\n"]
  callee.ptx: [{file: head}, ".visible .func helper() { trap; }\n"]
steps:
  - ptxas: {version: "13.4.92", input: caller.ptx, arch: "${arch}", options: [-c], output: caller.cubin}
  - ptxas: {version: "13.4.92", input: callee.ptx, arch: "${arch}", options: [-c], output: callee.cubin}
  - nvlink: {version: "13.4.92", inputs: [caller.cubin, callee.cubin], arch: "${arch}", output: linked.cubin}
  - concat: {parts: "${file}.cubin", output: fixture.cubin}
expect:
  objects: [{kind: cubin, cubin: {elf_type: "${file.type}"}, kernels: "${file.kernels}", functions: "${file.functions}"}]
