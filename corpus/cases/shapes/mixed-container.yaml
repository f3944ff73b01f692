about: >
  One container whose entries differ in codec, host and debug flag, with targets in no order. A reader that keeps any of those from
  the entry before is wrong. Its entries come from three containers, whose headers give way to one.
tags: [shapes, container, compression]
files:
  k.ptx: ".version 8.8\n.target sm_75\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_120, output: 120.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: 80.cubin}
  - nvfatbin: {version: "13.4.92", options: [-g], add: [{cubin: 120.cubin, arch: "120", id: first}], output: a.fatbin}
  - nvfatbin: {version: "13.4.92", options: [-compress-mode=speed, -host=windows], add: [{ptx: k.ptx, arch: "75", options: -O1}], output: b.fatbin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: 80.cubin, arch: "80"}, {ptx: k.ptx, arch: "75"}], output: c.fatbin}
  - patch: {input: b.fatbin, at: 0, replace: 16, write: "", output: b.entries}
  - patch: {input: c.fatbin, at: 0, replace: 16, write: "", output: c.entries}
  - concat: {parts: [a.fatbin, b.entries, c.entries], output: k.fatbin}
  - patch: {input: k.fatbin, at: 8, write: {u64: 4688}, output: k.fatbin}
expect:
  objects:
    - {kind: cubin, target: sm_120, compression: zstd, header: {identifier: first, debug: true, host: linux}, kernels: [{name: k}]}
    - {kind: ptx, target: sm_75, compression: lz4, header: {identifier: null, options: -O1, debug: false, host: windows}, kernels: [{name: k}]}
    - {kind: cubin, target: sm_80, compression: none, header: {options: null, host: linux, mercury: false}, kernels: [{name: k}]}
    - {kind: ptx, target: sm_75, compression: zstd, location: {container: 0}, kernels: [{name: k}]}
