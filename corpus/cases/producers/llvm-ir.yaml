about: >-
  LLVM's back end widens `i1` to a byte, passes vectors, aggregates and `i128` as aligned arrays, and takes launch bounds from
  metadata. Release 22 also marks pointers with their space.
tags: [llvm, parameters]
matrix:
  llvm:
    18: {zig: "0.13.0", space: null}
    22: {zig: "0.17.1", space: global}
  form:
    ptx: {steps: []}
    cubin: {steps: [{ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}}]}
files:
  k.ll: |
    target triple = "nvptx64-nvidia-cuda"
    define weak_odr void @k(i1 %flag, <3 x float> %vector, half %h, ptr addrspace(1) %out, <{ i8, i32 }> %packed,
                            ptr byval([3 x i16]) align 2 %copied, i128 %wide) {
      store i1 %flag, ptr addrspace(1) %out
      ret void
    }
    !nvvm.annotations = !{!0, !1, !2}
    !0 = !{ptr @k, !"kernel", i32 1}
    !1 = !{ptr @k, !"reqntidx", i32 32}
    !2 = !{ptr @k, !"reqntidy", i32 2}
steps:
  - clang: {version: "${llvm.zig}", input: k.ll, arch: sm_80, output: k.ptx}
  - ${form.steps}
expect:
  objects:
    - kind: ${form}
      kernels:
        - name: k
          linkage: weak
          required_threads: [32, 2, 1]
          parameter_bytes: 80
          parameters:
            - {offset: 0, size: 1}
            - {offset: 16, size: 16}
            - {offset: 32, size: 2}
            - {offset: 40, size: 8, space: "${llvm.space}"}
            - {offset: 48, size: 5}
            - {size: 6}
            - {offset: 64, size: 16}
