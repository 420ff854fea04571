// Carry chains over 32-bit words, least significant first. All of the project's assembly is here,
// each piece beside its portable twin.
//
// A chain is one asm statement, because the carry flag is not promised between statements. Every
// output is early-clobber ("&"), because it is written before the last input is read.
#pragma once

#include "math/integers/uint.h"

namespace k1b {

// clang-format off
#define K1B_IN_OUT_2(r, i) "+&r"((r)[i]), "+&r"((r)[(i) + 1])
#define K1B_IN_OUT_4(r, i) K1B_IN_OUT_2(r, i), K1B_IN_OUT_2(r, (i) + 2)
#define K1B_IN_OUT_8(r, i) K1B_IN_OUT_4(r, i), K1B_IN_OUT_4(r, (i) + 4)
#define K1B_IN_4(a, i) "r"((a)[i]), "r"((a)[(i) + 1]), "r"((a)[(i) + 2]), "r"((a)[(i) + 3])
#define K1B_IN_8(a, i) K1B_IN_4(a, i), K1B_IN_4(a, (i) + 4)

// r = r op a over N words, where op is "add" or "sub". `out` is 0 op 0 op the last carry.
#define K1B_FIRST(op, r, a) op ".cc.u32 %" #r ", %" #r ", %" #a ";\n\t"
#define K1B_NEXT(op, r, a) op "c.cc.u32 %" #r ", %" #r ", %" #a ";\n\t"
#define K1B_WORD_CHAIN(op, N, out, r, a)                                                         \
  if constexpr ((N) == 4) {                                                                      \
    asm(K1B_FIRST(op, 1, 5) K1B_NEXT(op, 2, 6) K1B_NEXT(op, 3, 7) K1B_NEXT(op, 4, 8)             \
        op "c.u32 %0, 0, 0;"                                                                     \
        : "=&r"(out), K1B_IN_OUT_4(r, 0) : K1B_IN_4(a, 0));                                      \
  } else if constexpr ((N) == 8) {                                                               \
    asm(K1B_FIRST(op, 1, 9) K1B_NEXT(op, 2, 10) K1B_NEXT(op, 3, 11) K1B_NEXT(op, 4, 12)          \
        K1B_NEXT(op, 5, 13) K1B_NEXT(op, 6, 14) K1B_NEXT(op, 7, 15) K1B_NEXT(op, 8, 16)          \
        op "c.u32 %0, 0, 0;"                                                                     \
        : "=&r"(out), K1B_IN_OUT_8(r, 0) : K1B_IN_8(a, 0));                                      \
  } else {                                                                                       \
    asm(K1B_FIRST(op, 1, 17) K1B_NEXT(op, 2, 18) K1B_NEXT(op, 3, 19) K1B_NEXT(op, 4, 20)         \
        K1B_NEXT(op, 5, 21) K1B_NEXT(op, 6, 22) K1B_NEXT(op, 7, 23) K1B_NEXT(op, 8, 24)          \
        K1B_NEXT(op, 9, 25) K1B_NEXT(op, 10, 26) K1B_NEXT(op, 11, 27) K1B_NEXT(op, 12, 28)       \
        K1B_NEXT(op, 13, 29) K1B_NEXT(op, 14, 30) K1B_NEXT(op, 15, 31) K1B_NEXT(op, 16, 32)      \
        op "c.u32 %0, 0, 0;"                                                                     \
        : "=&r"(out), K1B_IN_OUT_8(r, 0), K1B_IN_OUT_8(r, 8) : K1B_IN_8(a, 0), K1B_IN_8(a, 8));  \
  }

// (hi, lo) += a * b. Each such pair of instructions becomes one IMAD.WIDE.
#define K1B_PRODUCT(mad, lo, hi, a, b)                          \
  mad ".lo.cc.u32 %" #lo ", %" #a ", %" #b ", %" #lo ";\n\t"    \
  "madc.hi.cc.u32 %" #hi ", %" #a ", %" #b ", %" #hi ";\n\t"
// clang-format on

// r += a, both of N words. Returns the carry, 0 or 1.
template <int N>
K1B_INLINE uint32_t add_words(uint32_t* r, const uint32_t* a) {
  static_assert(N == 4 || N == 8 || N == 16);
  uint32_t carry = 0;
#ifdef __CUDA_ARCH__
  K1B_WORD_CHAIN("add", N, carry, r, a)
#else
  for (int i = 0; i < N; ++i) {
    const uint64_t sum = uint64_t{r[i]} + a[i] + carry;
    r[i] = static_cast<uint32_t>(sum);
    carry = static_cast<uint32_t>(sum >> 32);
  }
#endif
  return carry;
}

// r -= a, both of N words. Returns the borrow as a mask: 0 or all ones.
template <int N>
K1B_INLINE uint32_t subtract_words(uint32_t* r, const uint32_t* a) {
  static_assert(N == 4 || N == 8 || N == 16);
  uint32_t borrow = 0;
#ifdef __CUDA_ARCH__
  K1B_WORD_CHAIN("sub", N, borrow, r, a)
#else
  for (int i = 0; i < N; ++i) {
    const uint64_t difference = uint64_t{r[i]} - a[i] - (borrow & 1);
    r[i] = static_cast<uint32_t>(difference);
    borrow = static_cast<uint32_t>(difference >> 32);
  }
#endif
  return borrow;
}

template <int N>
K1B_INLINE uint32_t add_to(Uint<N>& r, const Uint<N>& a) {
  return add_words<N>(r.word, a.word);
}

template <int N>
K1B_INLINE uint32_t subtract_from(Uint<N>& r, const Uint<N>& a) {
  return subtract_words<N>(r.word, a.word);
}

#ifndef __CUDA_ARCH__
// The twin of K1B_PRODUCT: (r[1], r[0]) += a * b + carry. Returns the carry out.
inline uint32_t add_product(uint32_t* r, uint32_t a, uint32_t b, uint32_t carry) {
  const uint64_t low = uint64_t{a} * b + r[0] + carry;
  const uint64_t high = (low >> 32) + r[1];
  r[0] = static_cast<uint32_t>(low);
  r[1] = static_cast<uint32_t>(high);
  return static_cast<uint32_t>(high >> 32);
}
#endif

// Adds N products side by side to 2N words: a[i] * b[i] at r[2i]. Returns the carry, 0 or 1, added
// to `above`.
template <int N>
K1B_INLINE uint32_t add_products(uint32_t* r, const uint32_t (&a)[N], const uint32_t (&b)[N],
                                 uint32_t above = 0) {
  static_assert(N == 1 || N == 4);
#ifdef __CUDA_ARCH__
  // clang-format off
  if constexpr (N == 1) {
    asm(K1B_PRODUCT("mad", 1, 2, 3, 4) "addc.u32 %0, %0, 0;"
        : "+&r"(above), K1B_IN_OUT_2(r, 0) : "r"(a[0]), "r"(b[0]));
  } else {
    asm(K1B_PRODUCT("mad", 1, 2, 9, 13) K1B_PRODUCT("madc", 3, 4, 10, 14)
        K1B_PRODUCT("madc", 5, 6, 11, 15) K1B_PRODUCT("madc", 7, 8, 12, 16) "addc.u32 %0, %0, 0;"
        : "+&r"(above), K1B_IN_OUT_8(r, 0) : K1B_IN_4(a, 0), K1B_IN_4(b, 0));
  }
  // clang-format on
#else
  uint32_t carry = 0;
  for (int i = 0; i < N; ++i, r += 2) carry = add_product(r, a[i], b[i], carry);
  above += carry;
#endif
  return above;
}

// Adds the squares of 8 words side by side to 16: a[i]^2 at r[2i]. The sum must fit.
K1B_INLINE void add_squares(uint32_t* r, const uint32_t* a) {
#ifdef __CUDA_ARCH__
  // clang-format off
  asm(K1B_PRODUCT("mad", 0, 1, 16, 16) K1B_PRODUCT("madc", 2, 3, 17, 17)
      K1B_PRODUCT("madc", 4, 5, 18, 18) K1B_PRODUCT("madc", 6, 7, 19, 19)
      K1B_PRODUCT("madc", 8, 9, 20, 20) K1B_PRODUCT("madc", 10, 11, 21, 21)
      K1B_PRODUCT("madc", 12, 13, 22, 22) K1B_PRODUCT("madc", 14, 15, 23, 23)
      : K1B_IN_OUT_8(r, 0), K1B_IN_OUT_8(r, 8) : K1B_IN_8(a, 0));
  // clang-format on
#else
  uint32_t carry = 0;
  for (int i = 0; i < 8; ++i, r += 2) carry = add_product(r, a[i], a[i], carry);
  K1B_BOUND(carry == 0);
#endif
}

}  // namespace k1b
