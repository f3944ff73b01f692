about: >
  Kernels whose names differ only in case, begin like the compiler's own, or repeat a part of a section's name. Each has its own
  size of parameters.
tags: [shapes, names]
matrix:
  form:
    ptx:
      kernels:
        - {name: Kernel, parameter_bytes: 1}
        - {name: kernel, parameter_bytes: 2}
        - {name: __cuda_kernel, parameter_bytes: 3}
        - {name: text, parameter_bytes: 4}
        - {name: init, parameter_bytes: 5}
        - {name: constant0, parameter_bytes: 6}
        - {name: _Z1kv_param_0, parameter_bytes: 7}
    cubin:
      kernels:
        - {name: _Z1kv_param_0, parameter_bytes: 7}
        - {name: constant0, parameter_bytes: 6}
        - {name: init, parameter_bytes: 5}
        - {name: text, parameter_bytes: 4}
        - {name: __cuda_kernel, parameter_bytes: 3}
        - {name: kernel, parameter_bytes: 2}
        - {name: Kernel, parameter_bytes: 1}
files:
  k.ptx: |
    .version 8.8
    .target sm_90
    .address_size 64
    .visible .global .u32 variable = 1;
    .visible .entry Kernel(.param .b8 p[1]) { ret; }
    .visible .entry kernel(.param .b8 p[2]) { ret; }
    .visible .entry __cuda_kernel(.param .b8 p[3]) { ret; }
    .visible .entry text(.param .b8 p[4]) { ret; }
    .visible .entry init(.param .b8 p[5]) { ret; }
    .visible .entry constant0(.param .b8 p[6]) { ret; }
    .visible .entry _Z1kv_param_0(.param .b8 p[7]) { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_90, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects: [{kind: "${form}", kernels: "${form.kernels}", functions: []}]
