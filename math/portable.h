// What lets the headers in this folder compile both for the GPU and for the host.
#pragma once

#include <cstdint>

#ifdef __CUDA_ARCH__
#define K1B_INLINE __host__ __device__ __forceinline__
#define K1B_INLINE_LAMBDA __attribute__((always_inline))
#define K1B_UNROLL _Pragma("unroll")
#define K1B_NO_UNROLL _Pragma("unroll 1")
#else
#ifdef __CUDACC__
#define K1B_INLINE __host__ __device__ inline
#else
#define K1B_INLINE inline
#endif
#define K1B_INLINE_LAMBDA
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

// The tests' host build has three hooks, which are nothing in any other.
//   K1B_BOUND states a bound that the mathematics guarantees.
//   K1B_LIVE marks the result of an operation, in which a test may flip a bit.
//   K1B_FAILS is the negation of a self-check, which a test may switch off to see what it caught.
#if defined(K1B_TEST_HOOKS) && !defined(__CUDACC__)
namespace k1b {
void bound_broken(const char* condition, const char* file, int line);
void on_live_value(uint32_t* eight_words);
bool self_checks_are_on();
}  // namespace k1b
#define K1B_BOUND(condition) \
  ((condition) ? void() : ::k1b::bound_broken(#condition, __FILE__, __LINE__))
#define K1B_LIVE(value) ::k1b::on_live_value((value).word)
#define K1B_FAILS(condition) (!(condition) && ::k1b::self_checks_are_on())
#else
#define K1B_BOUND(condition) static_cast<void>(0)
#define K1B_LIVE(value) static_cast<void>(0)
#define K1B_FAILS(condition) (!(condition))
#endif

namespace k1b {

#ifdef __CUDA_ARCH__
constexpr bool kOnDevice = true;
#else
constexpr bool kOnDevice = false;
#endif

// Holds the warps of a block at one place in a long loop, so that they share its instruction
// fetches. No data crosses here: no result depends on it, and the host needs no twin.
//
// Rows take different paths, and it is safe all the same. This is `barrier.sync` without
// `.aligned`, so threads may arrive apart and from different places, and one that has exited no
// longer counts. There is only this one barrier, so each thread that has not arrived is on its way
// here or to its exit.
K1B_INLINE void keep_in_step() {
#ifdef __CUDA_ARCH__
  __barrier_sync(0);
#endif
}

}  // namespace k1b
