about: >
  -concat compresses entries together. PTX, older cubins and cubins from sm_100 form separate groups, so the order changes.
  The members are objects, and the group is not.
tags: [container, group, compression]
matrix:
  nvfatbin: ["13.4.92", "13.5.76"]
  codec: {lz4: {mode: speed}, zstd: {mode: balance}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: 80.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: 90.cubin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_120, output: 120.cubin}
  - nvfatbin:
      version: ${nvfatbin}
      options: [-concat, "-compress-mode=${codec.mode}"]
      add:
        - {ptx: k.ptx, arch: "80", id: "by ${nvfatbin}", options: -O2}
        - {cubin: 80.cubin, arch: "80"}
        - {cubin: 120.cubin, arch: "120", id: newest}
        - {cubin: 90.cubin, arch: "90", id: a-longer-identifier}
      output: k.fatbin
differ_only_in: [objects.compression, objects.header.identifier]
expect:
  objects:
    - {kind: ptx, target: sm_80, compression: "${codec}", location: {group_member: 0}, header: {options: -O2}, kernels: [{name: k}]}
    - {kind: cubin, target: sm_80, compression: "${codec}", location: {group_member: 0}, kernels: [{parameter_bytes: 4}]}
    - {kind: cubin, target: sm_90, compression: "${codec}", location: {group_member: 1}, kernels: [{parameter_bytes: 4}]}
    - {kind: cubin, target: sm_120, compression: "${codec}", location: {group_member: 0}, kernels: [{parameter_bytes: 4}]}
