about: So little is left that the format cannot be told. The answer is a refusal, and never an empty, complete report.
tags: [standalone, cut]
class: damaged
matrix:
  fault:
    empty: {step: {truncate: {input: k.fatbin, at: 0, output: damaged.fatbin}}}
    half-a-magic: {step: {truncate: {input: k.fatbin, at: 2, output: damaged.fatbin}}}
    fatbin-magic: {step: {patch: {input: k.fatbin, at: 0, write: {u8: 0x51}, output: damaged.fatbin}}}
    elf-magic: {step: {patch: {input: k.cubin, at: 1, write: X, output: damaged.cubin}}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - ${fault.step}
analyser_refuses: true
