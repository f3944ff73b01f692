about: A host file whose tables are damaged. Its GPU code can still be found by searching, and the report says why it had to.
tags: [host]
class: damaged
matrix:
  fault:
    elf-table-outside: {format: elf, step: {patch: {input: host, at: 40, write: {u64: 0x400000000000}, output: damaged.so}}}
    elf-names-index: {format: elf, step: {patch: {input: host, at: 62, write: {u16: 0x7000}, output: damaged.so}}}
    elf-section-outside:
      format: elf
      step: {patch: {input: host, at: {section_header: .nv_fatbin, offset: 24}, write: {u64: 0x400000000000}, output: damaged.so}}
    elf-cut: {format: elf, step: {truncate: {input: host, at: -100, output: damaged.so}}}
    pe-table-too-long: {format: pe, step: {patch: {input: host, at: 70, was: {u16: 1}, write: {u16: 0x7000}, output: damaged.dll}}}
    pe-section-outside:
      format: pe
      step: {patch: {input: host, at: {find: .nv_fatb, offset: 20}, write: {u32: 0x70000000}, output: damaged.dll}}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - ${fault.format}: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: host}
  - ${fault.step}
expect:
  objects: [{kind: ptx, location: {declared: false}, kernels: [{name: k}]}]
  limitations: [{code: malformed_host}]
