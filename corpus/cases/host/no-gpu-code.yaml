about: A sound host file without GPU code has an empty and complete report, even if its data looks like a beginning of some.
tags: [host, empty]
matrix:
  format: {elf: {file: k.so}, pe: {file: k.dll}}
  data:
    text: [{text: nothing to see}]
    fatbin-magic: [{u32: 0xba55ed50}, {text: is a constant that loaders compare with}]
    zstd-magic: [{u32: 0xfd2fb528}, {text: is a constant that decoders compare with}]
    elf-magic: [{hex: 7f}, {text: ELF is a constant that loaders compare with}]
    ptx-template: [{text: ".version %d.%d\n.target sm_%d\n"}, {zeros: 1}]
    other-frame: [other.zst]
files:
  other: {repeat: {count: 20, text: "line {i} of a compressed manual\n"}}
steps:
  - zstd: {input: other, output: other.zst}
  - ${format}: {sections: [{name: .rodata, parts: "${data}"}], output: "${format.file}"}
expect:
  objects: []
  limitations: []
