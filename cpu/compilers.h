// What each compiler needs, to use more instructions than its flags allow.
#pragma once

// These versions of Clang can have AVX-512 without its widest vectors.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && \
    __clang_major__ <= 21
#define K1B_AVX512 "avx512f,evex512"
#else
#define K1B_AVX512 "avx512f"
#endif

#define K1B_AVX2 "avx2,fma,bmi,bmi2"
#define K1B_IFMA K1B_AVX512 ",avx512bw,avx512dq,avx512vl,avx512ifma,bmi,bmi2"

#define K1B_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define K1B_BEGIN_TARGET(features) \
  K1B_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define K1B_END_TARGET K1B_PRAGMA(clang attribute pop)
#else
#define K1B_BEGIN_TARGET(features) K1B_PRAGMA(GCC push_options) K1B_PRAGMA(GCC target(features))
#define K1B_END_TARGET K1B_PRAGMA(GCC pop_options)
#endif

// On Windows, GCC takes vectors on the stack for more aligned than they are (its bug 54412), and
// not every distribution mends that. So the assembler writes the moves that need no alignment.
#if defined(_WIN64) && defined(__x86_64__) && !defined(__clang__)
asm(R"(
  .irp kind, ps, pd
    .macro vmova\kind operands:vararg
      vmovu\kind \operands
    .endm
  .endr
  .irp kind, , 32, 64
    .macro vmovdqa\kind operands:vararg
      vmovdqu\kind \operands
    .endm
  .endr
)");
#endif
