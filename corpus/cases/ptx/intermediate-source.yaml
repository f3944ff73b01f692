about: tileiras and LLVM quote another language's text in PTX. Nothing in it is PTX, until a line that holds only .source_end.
origin: pytorch/TensorRT#4956
tags: [ptx, syntax]
matrix:
  source:
    kernel: ".visible .entry ghost(.param .u64 p) { ret; }"
    braces: "} } }"
    open-comment: "a /* b"
    open-string: 'a " b'
    false-ends: "a .source_end\n.source_end b\n.source_end\r\n} } .entry ghost() { ret; }"
files:
  k.ptx: |
    .version 9.4
    .target sm_90
    .address_size 64
    .file 1 "k.py"
    .file 2 "k.tileir"
    .visible .entry k(.param .u32 a)
    {
    .loc 1 1 1
    .loc_intermediate 2 1 1
    ret;
    }
    .nv_intermediate_source_section {
    .code_block {
    .ir_name: "tile ir"
    .sourceFileName: 2
    .source_begin
    ${source}
      .source_end
    }
    }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, kernels: [{name: k, parameter_bytes: 4}], functions: []}]
  coverage: {payloads: complete, kernels: complete}
