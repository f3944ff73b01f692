about: vprintf stays an undefined function symbol even in an executable cubin. It is neither a kernel nor a function here.
tags: [cubin, functions]
matrix:
  ptxas: ["12.9.86", "13.4.92"]
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);
    .visible .entry k() {
        .param .b64 format;
        .param .b64 values;
        .param .b32 result;
        st.param.b64 [format], 0;
        st.param.b64 [values], 0;
        call (result), vprintf, (format, values);
        ret;
    }
steps:
  - ptxas: {version: "${ptxas}", input: k.ptx, arch: sm_80, output: k.cubin}
expect:
  objects: [{kind: cubin, kernels: [{name: k, parameter_count: 0}], functions: []}]
