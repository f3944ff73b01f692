about: Each option of nvFatbin sets one flag of the entry, and none of them is a codec or changes the payload.
tags: [container, flags]
matrix:
  flag:
    none: {options: [], header: {address_bits: 64, debug: false, cuda: false, opencl: false, host: linux}}
    "32": {options: ["-32"], header: {address_bits: 32}}
    debug: {options: [-g], header: {debug: true}}
    cuda: {options: [-cuda], header: {cuda: true, opencl: false}}
    opencl: {options: [-opencl], header: {cuda: false, opencl: true}}
    mac: {options: [-host=mac], header: {host: mac}}
    windows: {options: [-host=windows], header: {host: windows}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.visible .entry flagged() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false, "${flag.options}"], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
differ_only_in: [objects.header]
expect:
  objects:
    - kind: ptx
      compression: none
      target: sm_80
      header: ${flag.header}
      ptx: {version: {major: 8, minor: 8}, address_size: null}
      kernels: [{name: flagged, linkage: global, parameter_bytes: 0, parameters: []}]
