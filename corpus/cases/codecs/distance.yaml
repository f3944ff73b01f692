about: >
  The second kernel's parameters repeat the first's at this distance, so a decoder with too short a history gets them wrong. LZ4
  reaches 65,535 bytes back, and zstd as far as its window.
tags: [codecs, compression]
matrix:
  distance:
    lz4-4096: {codec: lz4, mode: speed, lines: 0, rest: 3968}
    lz4-32767: {codec: lz4, mode: speed, lines: 0, rest: 32639}
    lz4-32768: {codec: lz4, mode: speed, lines: 0, rest: 32640}
    lz4-65535: {codec: lz4, mode: speed, lines: 0, rest: 65407}
    zstd-65536: {codec: zstd, mode: balance, lines: 0, rest: 65408}
    zstd-128k: {codec: zstd, mode: balance, lines: 2, rest: 1}
    zstd-1m: {codec: zstd, mode: balance, lines: 16, rest: 1}
    zstd-4m: {codec: zstd, mode: size, lines: 64, rest: 1}
    zstd-16m: {codec: zstd, mode: size, lines: 256, rest: 1}
files:
  line.txt: {repeat: {count: 65536, text: x}}
  list.txt: "(.param .u16 qwzj,.param .f64 vkpy,.param .align 4 .b8 hgmd[77],.param .s32 fnuc)"
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry a"
    - file: list.txt
    - "{ret;}\n"
    - {repeat: "${distance.lines}", item: [".global .b8 ", {file: line.txt}, "${index};\n"]}
    - ".global .b8 variable_"
    - repeat: {count: "${distance.rest}", text: x}
    - ";\n.visible .entry b"
    - file: list.txt
    - "{ret;}\n"
steps:
  - nvfatbin: {version: "13.4.92", options: ["-compress-mode=${distance.mode}"], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
expect:
  objects:
    - kind: ptx
      compression: ${distance.codec}
      kernels:
        - {name: a, parameters: [{offset: 0, size: 2}, {offset: 8, size: 8}, {offset: 16, size: 77}, {offset: 96, size: 4}]}
        - {name: b, parameters: [{offset: 0, size: 2}, {offset: 8, size: 8}, {offset: 16, size: 77}, {offset: 96, size: 4}]}
