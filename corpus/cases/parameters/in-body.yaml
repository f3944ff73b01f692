about: Up to PTX 1.3 a kernel declares its parameters in its body, several to a statement and among other declarations.
origin: morluto/rea#6594
tags: [parameters, legacy]
matrix:
  form: [ptx, cubin]
files:
  k.ptx: |
    .version 1.3
    .target sm_13
    .entry k {
        .param .u8 a;
        .reg .u32 r;
        .param .u64 b, c;
        exit;
    }
steps:
  - ptxas: {version: "13.5.37", input: k.ptx, arch: sm_80, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          parameter_bytes: 24
          parameters: [{offset: 0, size: 1}, {offset: 8, size: 8}, {offset: 16, size: 8}]
