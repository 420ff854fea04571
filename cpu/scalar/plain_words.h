// The carry chains that field64.h is made of, in plain C++. This is their contract: mulx_words.h
// and aarch64_words.h have the same in assembly, and tests/proofs/test_words.py proves all three.
//
// A number is an array of 64-bit words, least significant first.
#pragma once

#include "math/portable.h"

namespace k1b::inline K1B_TARGET {

__extension__ using DoubleWord = unsigned __int128;

// The proofs give it types of their own.
template <class W = uint64_t, class Wide = DoubleWord>
struct PlainWords {
  using Word = W;

  // t[0..4] = a[0..3] * b
  static K1B_ALWAYS_INLINE void multiply(Word* t, const Word* a, const Word& b) {
    t[0] = 0;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 4; ++i) put(t[i], t[i + 1], Wide(a[i]) * Wide(b) + Wide(t[i]));
  }

  // t[0..4] += a[0..3]. Needs t[4] not to be all ones.
  static K1B_ALWAYS_INLINE void accumulate(Word* t, const Word* a) {
    t[4] = t[4] + chain<4>(t, a, 0);
  }

  // t[1..6] = the sum of a[i] * a[j] * 2^(64 * (i + j - 1)), over i < j < 4
  static K1B_ALWAYS_INLINE void cross_products(Word* t, const Word* a) {
    t[1] = t[2] = t[3] = 0;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 3; ++i) {
      Word carry = 0;
      K1B_ALWAYS_UNROLL
      for (int j = i + 1; j < 4; ++j)
        put(t[i + j], carry, Wide(a[i]) * Wide(a[j]) + Wide(t[i + j]) + Wide(carry));
      t[i + 4] = carry;
    }
  }

  // t[0..7] = 2^65 * t[1..6] + the sum of a[i]^2 * 2^(128i). Needs that to be below 2^512.
  static K1B_ALWAYS_INLINE void add_squares(Word* t, const Word* a) {
    Word squares[8];
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 8; i += 2) put(squares[i], squares[i + 1], Wide(a[i / 2]) * Wide(a[i / 2]));
    t[0] = 0;
    t[7] = chain<6>(t + 1, t + 1, 0);
    chain<8>(t, squares, 0);
  }

  // t[0..1] += a * b. Returns the carry. Needs the product to be below 2^127.
  static K1B_ALWAYS_INLINE bool add_product(Word* t, const Word& a, const Word& b) {
    Word product[2];
    put(product[0], product[1], Wide(a) * Wide(b));
    return chain<2>(t, product, 0) != 0;
  }

  // t[0..3] += a[0..3]. Returns b times the carry.
  static K1B_ALWAYS_INLINE Word add(Word* t, const Word* a, const Word& b) {
    return (0 - chain<4>(t, a, 0)) & b;
  }

  // t[0..3] -= a[0..3]. Returns b times the borrow.
  static K1B_ALWAYS_INLINE Word subtract(Word* t, const Word* a, const Word& b) {
    const Word complement[4] = {~a[0], ~a[1], ~a[2], ~a[3]};
    return (chain<4>(t, complement, 1) - 1) & b;
  }

 private:
  static K1B_ALWAYS_INLINE void put(Word& low, Word& high, const Wide& both) {
    low = static_cast<Word>(both);
    high = static_cast<Word>(both >> 64);
  }

  // t += a + carry. Returns the carry.
  template <int Count>
  static K1B_ALWAYS_INLINE Word chain(Word* t, const Word* a, Word carry) {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < Count; ++i) put(t[i], carry, Wide(t[i]) + Wide(a[i]) + Wide(carry));
    return carry;
  }
};

}  // namespace k1b::inline K1B_TARGET
