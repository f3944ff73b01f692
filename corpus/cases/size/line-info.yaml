about: "`-lineinfo` embeds the PTX text and line tables, which outweigh the code. Mercury's copy of the text lies on the same bytes."
tags: [size, cubin]
matrix:
  lines:
    # ptxas writes line tables for any `.loc`, whatever its options.
    with: {options: [-lineinfo], comment: ""}
    without: {options: [], comment: //}
files:
  k.ptx:
    - ".version 8.8\n.target sm_100\n.address_size 64\n${lines.comment}.file 1 \"k.cu\"\n"
    - ".visible .entry k(.param .u64 p) {\n.reg .u64 address;\nld.param.u64 address, [p];\n"
    - repeat: {count: 100, text: "${lines.comment}.loc 1 1{i} 1\nst.volatile.global.u32 [address + 4 * {i}], {i};\n"}
    - "ret;\n}\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_100, options: "${lines.options}", output: k.cubin}
expect:
  objects: [{kind: cubin, target: sm_100, cubin: {mercury: true}, kernels: [{name: k, parameter_bytes: 8}]}]
