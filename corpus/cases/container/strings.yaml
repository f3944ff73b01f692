about: The identifier and the options lie between header and payload, so the header's size varies. Both are stored unchecked.
tags: [container, header]
matrix:
  strings:
    neither: {id: "", options: "", header: {identifier: null}}
    seven-bytes: {id: abcdefg, options: "", header: {identifier: abcdefg}}
    eight-bytes: {id: abcdefgh, options: "", header: {identifier: abcdefgh}}
    path: {id: ../src/a.cu b.cu, options: "", header: {identifier: ../src/a.cu b.cu}}
    unicode: {id: größe.cu, options: "", header: {identifier: größe.cu}}
    options: {id: "", options: "--compile-only  ", header: {identifier: null, options: "--compile-only  "}}
    both: {id: k.cu, options: -O3 -arch=sm_90, header: {identifier: k.cu, options: -O3 -arch=sm_90}}
files:
  k.ptx: ".version 8.7\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin:
      version: "13.4.92"
      add: [{ptx: k.ptx, arch: "80", id: "${strings.id}", options: "${strings.options}"}]
      output: k.fatbin
differ_only_in: [objects.header.identifier, objects.header.options]
expect:
  objects:
    - kind: ptx
      target: sm_80
      compression: zstd
      header: ${strings.header}
      ptx: {version: {major: 8, minor: 7}, address_size: 64}
      kernels: [{name: k, linkage: global, parameter_bytes: 0, parameters: []}]
