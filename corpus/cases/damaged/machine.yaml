about: With another machine type, a cubin looks like a host file without GPU code. Its sections give it away.
tags: [cubin]
class: damaged
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: 18, was: {u16: 190}, write: {u16: 62}, output: damaged.cubin}
expect:
  limitations: [{code: malformed_host}]
