about: Ordinals pass 255, and many small parameters bring in V2 records just as one large one does.
tags: [parameters, large]
matrix:
  count: {300: {record: v1}, 5000: {record: v2}}
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k("
    - repeat: {count: "${count}", text: ".param .u8 p{i}", separator: ",\n"}
    - ") { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels:
        - parameter_bytes: ${count}
          parameter_count: ${count}
          parameters: {repeat: "${count}", item: {ordinal: "${index}", offset: "${index}", size: 1, record: "${count.record}"}}
