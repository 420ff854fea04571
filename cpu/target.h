// Comes first in an engine's source file, which has defined K1B_TARGET as a name of its own.
//
// Between the two macros, code may use more instructions. All of it is in that name's namespace.
// The standard library has no such namespace, so its headers come here, before the region begins.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <new>
#include <type_traits>

#include "cpu/engine.h"
#include "cpu/features.h"

// GCC leaves the assignments that it writes itself outside the region, and they call this one's.
#include "cpu/scalar/four_words.h"

#define K1B_AVX2 "avx2,fma,bmi,bmi2"
#define K1B_IFMA "avx512f,avx512bw,avx512dq,avx512vl,avx512ifma,bmi,bmi2"

#define K1B_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define K1B_BEGIN_TARGET(features) \
  K1B_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define K1B_END_TARGET K1B_PRAGMA(clang attribute pop)
#else
#define K1B_BEGIN_TARGET(features) K1B_PRAGMA(GCC push_options) K1B_PRAGMA(GCC target(features))
#define K1B_END_TARGET K1B_PRAGMA(GCC pop_options)
#endif
