about: >
  As many parameters as V1 records allow, and more than 8,192 in V2 records. The last differs from the others, so that a list
  that wraps or is cut shows.
tags: [values, parameters, large]
matrix:
  bytes:
    256: {count: 257, end: 258}
    4350: {count: 4351, end: 4352}
    8200: {count: 8201, end: 8202}
  form: [ptx, cubin]
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k("
    - repeat: {count: "${bytes}", text: ".param .u8 p{i},\n"}
    - ".param .u16 last) { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
# The oracles give the list, which is slow to expand here.
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          parameter_bytes: ${bytes.end}
          parameter_count: ${bytes.count}
