// What lets the headers in this folder compile both for the GPU and for the host.
#pragma once

#include <cstdint>

#ifdef __CUDA_ARCH__
#define K1B_INLINE __host__ __device__ __forceinline__
#define K1B_UNROLL _Pragma("unroll")
#define K1B_NO_UNROLL _Pragma("unroll 1")
#else
#ifdef __CUDACC__
#define K1B_INLINE __host__ __device__ inline
#else
#define K1B_INLINE inline
#endif
#define K1B_UNROLL
#define K1B_NO_UNROLL
#endif

// For code that has to be fast on the host too.
#ifdef __CUDACC__
#define K1B_ALWAYS_INLINE K1B_INLINE
#define K1B_ALWAYS_UNROLL K1B_UNROLL
#else
#define K1B_ALWAYS_INLINE [[gnu::always_inline]] inline
#define K1B_ALWAYS_UNROLL _Pragma("GCC unroll 25")
#endif

// A real call on the GPU, for code that would crowd the instruction cache if it were copied.
#ifdef __CUDACC__
#define K1B_OUTLINE __host__ __device__ __noinline__ inline
#else
#define K1B_OUTLINE inline
#endif

// States a bound that the mathematics guarantees. Only the tests' host build evaluates it.
#if defined(K1B_CHECK_BOUNDS) && !defined(__CUDACC__)
namespace k1b {
void bound_broken(const char* condition, const char* file, int line);
}  // namespace k1b
#define K1B_BOUND(condition) \
  ((condition) ? void() : ::k1b::bound_broken(#condition, __FILE__, __LINE__))
#else
#define K1B_BOUND(condition) static_cast<void>(0)
#endif

namespace k1b {

// Holds the warps of a block at one place in a long loop, so that they share its instruction
// fetches. No data crosses here: no result depends on it, and the host needs no twin.
K1B_INLINE void keep_in_step() {
#ifdef __CUDA_ARCH__
  __barrier_sync(0);
#endif
}

}  // namespace k1b
