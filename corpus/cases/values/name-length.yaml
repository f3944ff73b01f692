about: >
  Names on both sides of each buffer's size. They differ only at their ends, so a reader that cuts them mixes up the kernels.
  C++ templates make names of thousands of bytes.
tags: [values, names]
matrix:
  form:
    ptx: {kernels: ["${text.a}", "${text.b}", "${text.c}"]}
    cubin: {kernels: ["${text.c}", "${text.b}", "${text.a}"]}
  # Text of each length, by doubling, and the kernels that are named with it.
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
      a: {name: "${length.stem}", parameter_bytes: 1}
      b: {name: "${length.stem}b", parameter_bytes: 2}
      c: {name: "${length.stem}bc", parameter_bytes: 4}
  length:
    63: {stem: "${text.63}"}
    127: {stem: "${text.127}"}
    255: {stem: "${text.255}"}
    511: {stem: "${text.511}"}
    1023: {stem: "${text.1023}"}
    2047: {stem: "${text.2047}"}
    4095: {stem: "${text.4095}"}
    65535: {stem: "${text.65535}"}
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .func ${length.stem}_f() { ret; }
    .visible .entry ${length.stem}(.param .u8 p) { ret; }
    .visible .entry ${length.stem}b(.param .u16 ${length.stem}_p) { ret; }
    .visible .entry ${length.stem}bc(.param .u32 p) { .shared .b8 tile[12]; st.volatile.shared.u8 [tile], 1; ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, options: [-c], output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: "${form.kernels}", functions: [{name: "${length.stem}_f", linkage: global}]}]
