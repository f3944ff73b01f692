about: A zstd frame of PTX that begins with a 14 KB licence text. Its first bytes do not show what it is.
tags: [hidden, host, compression]
files:
  k.ptx:
    - repeat: {count: 350, text: "// Line {i} of a licence that is very long.\n"}
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - zstd: {input: k.ptx, output: k.zst}
  - elf: {sections: [{name: .rodata, parts: [{text: before}, k.zst]}], output: libk.so}
expect:
  objects: [{kind: ptx, compression: zstd, location: {section: .rodata, declared: false}, kernels: [{name: k}]}]
