// What lets the headers in this folder compile for the GPU, for the host, and for its vectors.
#pragma once

#if __SIZEOF_POINTER__ != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error k1batch needs GCC or Clang, and a target that is 64-bit and little-endian
#endif

#include <cstddef>
#include <cstdint>

// Code for an instruction set that not every CPU has gets a namespace of its own. Otherwise the
// linker could keep its copy of an inline function, and hand that to all other code.
#ifndef K1B_TARGET
#define K1B_TARGET baseline
#endif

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
#define K1B_INLINE_LAMBDA __attribute__((always_inline))
#ifdef __CUDACC__
#define K1B_ALWAYS_INLINE K1B_INLINE
#define K1B_ALWAYS_UNROLL K1B_UNROLL
#else
#define K1B_ALWAYS_INLINE __attribute__((always_inline)) inline
#define K1B_ALWAYS_UNROLL _Pragma("GCC unroll 64")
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
void on_live_value(void* value, size_t size);
bool self_checks_are_on();
}  // namespace k1b
#define K1B_BOUND(condition) \
  ((condition) ? void() : ::k1b::bound_broken(#condition, __FILE__, __LINE__))
#define K1B_LIVE(value) ::k1b::on_live_value(&(value), sizeof(value))
#define K1B_FAILS(condition) (!(condition) && ::k1b::self_checks_are_on())
#else
#define K1B_BOUND(condition) static_cast<void>(0)
#define K1B_LIVE(value) static_cast<void>(0)
#define K1B_FAILS(condition) (!(condition))
#endif
