about: tileiras puts each parameter of a Tile IR kernel at its natural alignment, so the bytecode settles the layout.
tags: [tile, parameters]
matrix:
  form:
    tilebc: {kind: tile_ir, record: tile_ir}
    cubin: {kind: cubin, record: v1}
files:
  k.cu: |
    extern "C" __tile_global__ void k(bool a, short b, char c, double d, float e, long long *out, int f) {
      *out = a + b + c + (long long)d + (long long)e + f;
    }
steps:
  - nvcc: {version: "13.4.92", input: k.cu, arch: sm_100, options: [-std=c++20, -enable-tile, -tilebc], output: k.tilebc}
  - tileiras: {version: "13.5.37", input: k.tilebc, arch: sm_100, output: k.cubin}
  - concat: {parts: "k.${form}", output: "fixture.${form}"}
expect:
  objects:
    - kind: ${form.kind}
      kernels:
        - name: k
          linkage: global
          parameter_bytes: 36
          parameters:
            - {ordinal: 0, offset: 0, size: 1, record: "${form.record}", space: null}
            - {ordinal: 1, offset: 2, size: 2}
            - {ordinal: 2, offset: 4, size: 1}
            - {ordinal: 3, offset: 8, size: 8}
            - {ordinal: 4, offset: 16, size: 4}
            - {ordinal: 5, offset: 24, size: 8, space: global}
            - {ordinal: 6, offset: 32, size: 4}
