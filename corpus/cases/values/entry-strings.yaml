about: >
  An identifier and options that make the entry's header pass 8, 12 and 16 bits. Other entries follow, which a wrong header size
  loses. In a group, the same strings set the length of a member's header.
tags: [values, container, header]
matrix:
  packing: {plain: {options: []}, group: {options: [-concat]}}
  # Text of each length, by doubling.
  text:
    of:
      15: abcdefghijklmno
      31: "${text.15}_${text.15}"
      63: "${text.31}_${text.31}"
      127: "${text.63}_${text.63}"
      255: "${text.127}_${text.127}"
      511: "${text.255}_${text.255}"
      1023: "${text.511}_${text.511}"
      2047: "${text.1023}_${text.1023}"
      4095: "${text.2047}_${text.2047}"
      8191: "${text.4095}_${text.4095}"
      16383: "${text.8191}_${text.8191}"
      32767: "${text.16383}_${text.16383}"
      65535: "${text.32767}_${text.32767}"
  length:
    63: {stem: "${text.63}"}
    255: {stem: "${text.255}"}
    1023: {stem: "${text.1023}"}
    4095: {stem: "${text.4095}"}
    65535: {stem: "${text.65535}"}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - nvfatbin:
      version: "13.4.92"
      options: ${packing.options}
      add:
        - {ptx: k.ptx, arch: "80", id: "${length.stem}/a", options: "-${length.stem}"}
        - {ptx: k.ptx, arch: "80", id: "/${length.stem}/b", options: -O1}
        - {ptx: k.ptx, arch: "80", id: last, options: "${length.stem}"}
      output: k.fatbin
expect:
  objects:
    - {kind: ptx, header: {identifier: "${length.stem}/a", options: "-${length.stem}"}, kernels: [{name: k, parameter_bytes: 4}]}
    - {kind: ptx, header: {identifier: "/${length.stem}/b", options: -O1}, kernels: [{name: k, parameter_bytes: 4}]}
    - {kind: ptx, header: {identifier: last, options: "${length.stem}"}, kernels: [{name: k, parameter_bytes: 4}]}
