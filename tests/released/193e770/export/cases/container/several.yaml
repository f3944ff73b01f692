about: One file holds containers back to back, each with its own codec. Zeros between and after them are padding.
tags: [container, compression, gaps]
matrix:
  gaps:
    none: {between: 0, after: 0}
    between: {between: 8, after: 0}
    after: {between: 0, after: 64}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=speed], add: [{ptx: k.ptx, arch: "80"}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=size], add: [{ptx: k.ptx, arch: "80"}], output: b.fatbin}
  - concat: {parts: [a.fatbin, {zeros: "${gaps.between}"}, b.fatbin, {zeros: "${gaps.after}"}], output: k.fatbin}
oracle_differs:
  - {field: objects, reason: Trailing zeros are accepted in a section and fatal in a bare file., when: {gaps: after}}
expect:
  objects:
    - {kind: ptx, compression: lz4, location: {container: 0}, kernels: [{name: k}]}
    - {kind: ptx, compression: zstd, location: {container: 1}, kernels: [{name: k}]}
