about: >
  260 values that are all live at once make a kernel use every register that it may. The count is the top byte of a word
  below sm_90, where 128 and more look negative.
tags: [values, resources, cubin]
matrix:
  arch: [sm_80, sm_90]
  limit: [127, 128, 255]
files:
  k.ptx:
    - ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry before() { ret; }\n"
    - ".visible .entry k(.param .u64 p) .maxnreg ${limit} { .reg .b64 %p; .reg .b32 %r<260>; ld.param.u64 %p, [p];\n"
    - repeat: {count: 260, text: "ld.volatile.global.u32 %r{i}, [%p];\n"}
    - repeat: {count: 260, text: "st.volatile.global.u32 [%p], %r{i};\n"}
    - "ret; }\n.visible .entry after() { ret; }\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      kernels:
        - {name: after, max_registers: 255}
        - {name: k, registers: "${limit}", max_registers: "${limit}", parameter_bytes: 8}
        - {name: before, max_registers: 255}
