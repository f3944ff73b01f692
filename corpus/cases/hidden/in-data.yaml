about: Shipped libraries keep containers and bare frames in data sections. That is where their V2 parameters are.
tags: [hidden, host, parameters]
matrix:
  hiding:
    container: {section: .cask_resource, file: k.fatbin, before: 8, compression: zstd, container: 1}
    unaligned-container: {section: .data, file: k.fatbin, before: 3, compression: zstd, container: 1}
    frame: {section: .ldata, file: k.zst, before: 5, compression: zstd, container: null}
    cubin: {section: .rodata, file: k.cubin, before: 16, compression: none, container: null}
files:
  head: ".version 8.8\n.target sm_80\n.address_size 64\n"
  open.ptx: [{file: head}, ".visible .entry open() { ret; }\n"]
  k.ptx: [{file: head}, ".visible .entry hidden(.param .b8 blob[5000]) { ret; }\n"]
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: open.ptx, arch: "80"}], output: open.fatbin}
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: [-compress-all], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
  - zstd: {input: k.cubin, output: k.zst}
  - elf:
      sections:
        - {name: .nv_fatbin, parts: open.fatbin}
        - name: ${hiding.section}
          parts: [{repeat: {count: "${hiding.before}", text: x}}, "${hiding.file}", {text: more data}]
      output: libk.so
expect:
  objects:
    - {kind: ptx, location: {declared: true}, kernels: [{name: open}]}
    - kind: cubin
      compression: ${hiding.compression}
      location: {section: "${hiding.section}", declared: false, container: "${hiding.container}"}
      kernels: [{name: hidden, parameters: [{size: 5000, record: v2}]}]
