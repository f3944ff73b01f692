about: A cubin and its twin with other code bytes, as a program that rewrites its GPU code makes. Only the code's digest differs.
origin: spcl/sage
tags: [cubin, abi7]
matrix:
  twin:
    original: {write: {u32: 0x11223344}}
    patched: {write: {u32: 0x55667788}}
files:
  k.ptx: |
    .version 7.8
    .target sm_80
    .address_size 64
    .visible .entry checksum(.param .u64 out) {
        .reg .u64 %p;
        ld.param.u64 %p, [out];
        st.global.u32 [%p], 0x11223344;
        ret;
    }
    .visible .entry untouched(.param .u32 n) { ret; }
steps:
  - ptxas: {version: "11.8.89", input: k.ptx, arch: sm_80, output: k.cubin}
  - patch: {input: k.cubin, at: {section: .text.checksum, find: {u32: 0x11223344}}, write: "${twin.write}", output: twin.cubin}
differ_only_in: [objects.kernels.code_sha256]
loads:
  - {gpu: 8.0, driver: 520, verdict: cubin}
expect:
  objects:
    - kind: cubin
      target: sm_80
      kernels: [{name: untouched, parameter_bytes: 4}, {name: checksum, parameter_bytes: 8}]
