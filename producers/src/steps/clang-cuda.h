// The part of CUDA C++ that NVIDIA's headers supply, in terms of clang's own attributes and built-ins.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))

typedef __SIZE_TYPE__ size_t;
struct dim3 { unsigned x, y, z; };

#define __fatconf_register(name) \
  (dim3{(unsigned)__nvvm_read_ptx_sreg_##name##_x(), (unsigned)__nvvm_read_ptx_sreg_##name##_y(), \
        (unsigned)__nvvm_read_ptx_sreg_##name##_z()})
#define threadIdx __fatconf_register(tid)
#define blockIdx __fatconf_register(ctaid)
#define blockDim __fatconf_register(ntid)
#define gridDim __fatconf_register(nctaid)
constexpr int warpSize = 32;
