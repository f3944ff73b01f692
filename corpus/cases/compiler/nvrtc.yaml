about: C++ as NVRTC compiles it. The name stays mangled, and a struct is one parameter with its own padding.
tags: [nvrtc, names, parameters]
matrix:
  nvrtc: ["12.9.86", "13.4.92"]
  arch: {compute_80: {kind: ptx}, sm_80: {kind: cubin}, sm_120: {kind: cubin}}
files:
  k.cu: |
    struct Pair { char tag; double value; };
    namespace app {
    template <class T> __global__ void fill(T *out, bool twice, Pair pair) { *out = twice ? 2 * pair.value : pair.tag; }
    template __global__ void fill<float>(float *, bool, Pair);
    }
steps:
  - nvrtc: {version: "${nvrtc}", input: k.cu, arch: "${arch}", output: "k.${arch.kind}"}
expect:
  objects:
    - kind: ${arch.kind}
      kernels:
        - name: _ZN3app4fillIfEEvPT_b4Pair
          parameter_bytes: 32
          parameters: [{offset: 0, size: 8}, {offset: 8, size: 1}, {offset: 16, size: 16}]
