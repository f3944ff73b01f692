about: Ordinary CUDA features each bring attribute records of their own. None of them is unknown, or disturbs the parameters.
tags: [nvrtc, cubin, attributes]
matrix:
  arch: {sm_60: {nvrtc: "12.9.86"}, sm_80: {nvrtc: "12.9.86"}, sm_90: {nvrtc: "13.4.92"}, sm_120: {nvrtc: "13.4.92"}}
files:
  k.cu: |
    __device__ __noinline__ int one(int n) { return n + 1; }
    __device__ __noinline__ int two(int n) { return n * 2; }
    __constant__ int weights[4] = {1, 2, 3, 4};
    extern "C" __global__ void k(int *out, int n) {
        __shared__ int tile[32];
        tile[threadIdx.x] = __shfl_xor_sync(out[1], n, 1) + blockIdx.z + weights[n & 3];
        __syncthreads();
        atomicAdd_system(out, __ballot_sync(~0u, tile[n & 31]));
        out[2] = (n & 1 ? one : two)(n);
        if (n < 0) printf("%d\n", n);
    }
steps:
  - nvrtc: {version: "${arch.nvrtc}", input: k.cu, arch: "${arch}", output: k.cubin}
expect:
  objects:
    - kind: cubin
      target: ${arch}
      kernels: [{name: k, barriers: 1, parameters: [{offset: 0, size: 8}, {offset: 8, size: 4}]}]
