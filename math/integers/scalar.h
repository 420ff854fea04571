// Integers modulo the group order n.
#pragma once

#include "cuda/arithmetic/product.h"
#include "math/integers/inverse.h"

namespace k1b {

K1B_INLINE constexpr U256 group_order() {
  return from_hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");
}

// Always below n.
struct Scalar {
  U256 bits;

  // Any 256 bits, mod n.
  static K1B_INLINE Scalar reduce(const U256& a) { return {reduce_once(a, group_order())}; }
};

// Whether a is above n/2.
K1B_INLINE bool is_high(const Scalar& a) { return shift_right(group_order(), 1) < a.bits; }

K1B_INLINE Scalar operator-(const Scalar& a) {
  K1B_BOUND(a.bits < group_order());
  U256 negated = group_order();
  subtract_from(negated, a.bits);
  return Scalar::reduce(negated);
}

// Shortens a, whose part above 2^256 has High words, by 2^256 = 2^128 + c (mod n).
template <int High>
K1B_INLINE U512 fold_mod_n(const U512& a) {
  constexpr Uint<4> kC = from_hex<4>("4551231950b75fc4402da1732fc9bebf");
  K1B_BOUND((a.slice<8 + High, 8>().is_zero()));
  const U256 high = a.slice<8, High>().template slice<0, 8>();
  U512 shifted = {};
  K1B_UNROLL
  for (int i = 0; i < High; ++i) shifted.word[4 + i] = high.word[i];
  U512 sum = wide_product(high, kC);
  add_to(sum, shifted);
  add_to(sum, a.slice<0, 8>().slice<0, 16>());
  return sum;
}

// Any 512 bits, mod n. The folds leave less than 2^386, 2^260, 2^256 + 2^133 and 2^256.
K1B_INLINE Scalar reduce_mod_n(const U512& a) {
  const U512 folded = fold_mod_n<1>(fold_mod_n<1>(fold_mod_n<5>(fold_mod_n<8>(a))));
  K1B_BOUND((folded.slice<8, 8>().is_zero()));
  Scalar result = Scalar::reduce(folded.slice<0, 8>());
  K1B_LIVE(result.bits);
  return result;
}

K1B_OUTLINE Scalar operator*(Scalar a, Scalar b) {
  return reduce_mod_n(wide_product(a.bits, b.bits));
}

// 1 / a, or 0 if a is 0.
K1B_OUTLINE Scalar inverse(Scalar a) { return {inverse_mod(a.bits, group_order())}; }

}  // namespace k1b
