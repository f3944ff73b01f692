about: Text that ends where the grammar would allow an end, though the module is not whole.
tags: [ptx, syntax]
class: damaged
matrix:
  text:
    signature-without-body: ".visible .func f(.param .u32 x)"
    source-without-end: '.nv_intermediate_source_section { .code_block { .ir_name: "ir" .sourceFileName: 1 .source_begin

      } }'
files:
  k.ptx: ".version 9.4\n.target sm_90\n.address_size 64\n.visible .entry k() { ret; }\n${text}\n"
steps:
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, limitations: [{code: malformed_ptx}], kernels: [{name: k}]}]
