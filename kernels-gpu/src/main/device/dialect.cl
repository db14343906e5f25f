/* One source serves CUDA and OpenCL, and both element types. These macros hide the differences between them. */

/* The number of threads in every group. It must match GpuKernels.GROUP. */
#define GROUP 256

#ifdef __CUDACC__
typedef long long wide;
typedef unsigned long long word64;
#define BOUNDED_KERNEL(groups) extern "C" __global__ __launch_bounds__(GROUP, groups) void
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__ __align__(16)
#define THREAD ((int)threadIdx.x)
#define GROUP_ID ((wide)blockIdx.x)
#define BARRIER() __syncthreads()
#define INCREMENT(counter) atomicAdd(counter, 1)
#define as_float(x) __uint_as_float(x)
#define as_uint(x) __float_as_uint(x)
#define as_double(x) __longlong_as_double((wide)(x))
#define as_ulong(x) ((word64)__double_as_longlong(x))
#else
#pragma OPENCL FP_CONTRACT OFF
#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef long wide;
typedef ulong word64;
#define BOUNDED_KERNEL(groups) __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
/* PoCL lets all groups share a local array whose address its compiler has propagated into a function. */
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local
#define THREAD ((int)get_local_id(0))
#define GROUP_ID ((wide)get_group_id(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define INCREMENT(counter) atomic_inc(counter)
#endif

#if BITS == 32
typedef float real;
typedef unsigned int word;
#define to_real(x) as_float(x)
#define to_word(x) as_uint(x)
#else
typedef double real;
typedef word64 word;
#define to_real(x) as_double(x)
#define to_word(x) as_ulong(x)
#endif

/* BOUNDED_KERNEL(n) limits registers so that n groups fit on a multiprocessor. With 0 the compiler decides. */
#define KERNEL BOUNDED_KERNEL(0)

/* A thread of an elementwise kernel takes this many elements, a group apart, so that enough loads are in flight. */
#define MAP_EACH 4
#define MAP_FIRST (GROUP_ID * (GROUP * MAP_EACH) + THREAD)
/* How many of n elements there are from a thread's first on, or at least enough. */
#define MAP_LEFT(n) ((n) - MAP_FIRST < GROUP * MAP_EACH ? (int)((n) - MAP_FIRST) : GROUP * MAP_EACH)

#define UNROLL _Pragma("unroll")
#define SIGN_BIT ((word)1 << (BITS - 1))
#define NOT_A_NUMBER (INFINITE - INFINITE)
#define INFINITE to_real((word)(2 * EXPONENT_BIAS + 1) << FRACTION_BITS)
