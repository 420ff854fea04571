// Integers modulo the group order n.
#pragma once

#include "math/integers/inverse.h"

namespace k1b::inline K1B_TARGET {

K1B_INLINE constexpr U256 group_order() {
  return from_hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");
}

// Whether a is above n/2.
K1B_INLINE bool is_high(const U256& a) { return shift_right(group_order(), 1) < a; }

// Always below n. I is an engine's integers (uint.h).
template <class I>
struct Scalar {
  U256 bits;

  friend K1B_INLINE bool operator==(const Scalar& a, const Scalar& b) { return a.bits == b.bits; }

  // Any 256 bits, mod n.
  static K1B_INLINE Scalar reduce(const U256& a) { return {reduce_once<I>(a, group_order())}; }

  // Any 512 bits, mod n. The folds leave less than 2^386, 2^260, 2^256 + 2^133 and 2^256.
  static K1B_ALWAYS_INLINE Scalar reduce(const U512& a) {
    const U512 folded = fold<1>(fold<1>(fold<5>(fold<8>(a))));
    K1B_BOUND((folded.slice<8, 8>().is_zero()));
    Scalar result = reduce(folded.slice<0, 8>());
    K1B_LIVE(result.bits);
    return result;
  }

 private:
  // Shortens a, whose part above 2^256 has High words, by 2^256 = 2^128 + c (mod n).
  template <int High>
  static K1B_ALWAYS_INLINE U512 fold(const U512& a) {
    constexpr Uint<4> kC = from_hex<4>("4551231950b75fc4402da1732fc9bebf");
    K1B_BOUND((a.slice<8 + High, 8>().is_zero()));
    const U256 high = a.slice<8, High>().template slice<0, 8>();
    U512 shifted = {};
    K1B_UNROLL
    for (int i = 0; i < High; ++i) shifted.word[4 + i] = high.word[i];
    U512 sum = I::product(high, kC);
    I::add_to(sum, shifted);
    I::add_to(sum, a.slice<0, 8>().slice<0, 16>());
    return sum;
  }
};

template <class I>
K1B_INLINE Scalar<I> operator-(const Scalar<I>& a) {
  K1B_BOUND(a.bits < group_order());
  U256 negated = group_order();
  I::subtract_from(negated, a.bits);
  return Scalar<I>::reduce(negated);
}

template <class I>
K1B_OUTLINE Scalar<I> operator*(Scalar<I> a, Scalar<I> b) {
  return Scalar<I>::reduce(I::product(a.bits, b.bits));
}

// 1 / a, or 0 if a is 0.
template <class I>
K1B_OUTLINE Scalar<I> inverse(Scalar<I> a) {
  return {inverse_mod(a.bits, group_order())};
}

}  // namespace k1b::inline K1B_TARGET
