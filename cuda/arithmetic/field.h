// The GPU's field, in 8 words of 32 bits. It keeps the contract of math/field.h.
#pragma once

#include "cuda/arithmetic/fold.h"
#include "cuda/arithmetic/product.h"
#include "math/curve/point.h"
#include "math/integers/inverse.h"

namespace k1b {

// Any 256 bits are a legal value, so the smallest residues have two forms. Mode is Exact or Hasty
// (fold.h). Only exact values can be compared or read out.
template <class Mode>
struct Residue : Mode {
  using Integers = CarryChains;
  using Mask = bool;
  template <class T>
  using PerRow = T;
  // Bare bits, because a table is written before it is known whether a carry was lost.
  using Stored = U256;

  U256 bits;

  K1B_INLINE const Mode& mode() const { return *this; }
  K1B_INLINE Residue from(const U256& other) const { return {mode(), other}; }
  K1B_INLINE const U256& stored() const { return bits; }

  template <class Digit, class Entry>
  K1B_INLINE Residue pick(const Digit& digit, Entry entry) const {
    return from(entry(digit));
  }
};

using Field = Residue<Exact>;
static_assert(sizeof(Field) == 32);

K1B_INLINE constexpr Field field(const U256& bits) { return {{}, bits}; }
K1B_INLINE constexpr Field field(uint32_t small) { return {{}, {small}}; }

// An exact value may enter any computation. A hasty one leaves its own only with proof.
template <class Mode>
K1B_INLINE Residue<Mode> in(const Mode& mode, const Field& a = {}) {
  return {mode, a.bits};
}

template <class Mode>
K1B_INLINE Field exact(const Residue<Mode>& a, Lossless /*proof*/) {
  return field(a.bits);
}

template <class Mode>
K1B_INLINE Jacobian<Field> exact(const Jacobian<Residue<Mode>>& p, Lossless proof) {
  return {exact(p.x, proof), exact(p.y, proof), exact(p.z, proof)};
}

// A 512-bit integer mod p: low + high*977 + high*2^32, then the 33 bits left on top once more.
template <class Mode>
K1B_INLINE Residue<Mode> reduce(const Mode& mode, const U512& wide) {
  const U256 high = wide.slice<8, 8>();
  Uint<17> sum = wide.slice<0, 8>().slice<0, 17>();
  sum.word[8] = ProductRow::of(high.word, kFold).add_to(sum.word);
  U256 shifted = high;  // One word up from `sum`.
  sum.word[9] = ProductRow::of(high.word + 1, kFold).add_to(shifted.word);
  add_words<16>(sum.word + 1, shifted.slice<0, 16>().word);  // The compiler drops unused words.

  // The top is 2^32 * over + top, where `over` is 1 only if `top` is tiny.
  const uint32_t top = sum.word[8];
  const uint32_t over = sum.word[9];
  K1B_BOUND(over == 0 || (over == 1 && top <= kFold));
  uint32_t low[2] = {sum.word[0], top + over * kFold};
  const uint32_t above = add_products(low, {top}, {kFold}, over);
  U256 result = sum.slice<0, 8>();
  result.word[0] = low[0];
  mode.template add_small<1>(result, {low[1], above});
  K1B_LIVE(result);
  return {mode, result};
}

// Takes back the 2^256 that a subtraction borrowed, if the mask says that it did.
template <class Mode>
K1B_INLINE void repay(const Mode& mode, U256& r, uint32_t borrow) {
  mode.subtract_small(r, {borrow & kFold, borrow & 1});
}

template <class Mode>
K1B_INLINE Residue<Mode> operator+(Residue<Mode> a, const Residue<Mode>& b) {
  const uint32_t carry = add_to(a.bits, b.bits);
  a.add_small(a.bits, {carry * kFold, carry});
  K1B_LIVE(a.bits);
  return a;
}

template <class Mode>
K1B_INLINE Residue<Mode> operator-(Residue<Mode> a, const Residue<Mode>& b) {
  repay(a.mode(), a.bits, subtract_from(a.bits, b.bits));
  K1B_LIVE(a.bits);
  return a;
}

// The complement of a is 2^256 - 1 - a.
template <class Mode>
K1B_INLINE Residue<Mode> operator-(Residue<Mode> a) {
  K1B_UNROLL
  for (uint32_t& word : a.bits.word) word = ~word;
  a.subtract_small(a.bits, {kFold - 1, 1});
  K1B_LIVE(a.bits);
  return a;
}

// a / 2. For odd a that is (a >> 1) + (p + 1)/2, and (p + 1)/2 = 2^255 - (2^31 + 488).
template <class Mode>
K1B_INLINE Residue<Mode> half(Residue<Mode> a) {
  const uint32_t odd = a.bits.word[0] & 1;
  a.bits = shift_right(a.bits, 1, odd);
  a.subtract_small(a.bits, {odd * (0x80000000U + kFold / 2), 0});
  K1B_LIVE(a.bits);
  return a;
}

// Hasty products are for the hot loops, and are inlined. Exact ones are calls.
template <class Mode>
concept IsHasty = !Mode::kExact;

using HastyField = Residue<Hasty>;

template <IsHasty Mode>
K1B_INLINE Residue<Mode> operator*(const Residue<Mode>& a, const Residue<Mode>& b) {
  return reduce(a.mode(), wide_product(a.bits, b.bits));
}

template <IsHasty Mode>
K1B_INLINE Residue<Mode> square(const Residue<Mode>& a) {
  return reduce(a.mode(), wide_square(a.bits));
}

K1B_OUTLINE Field operator*(Field a, Field b) {
  return reduce(Exact{}, wide_product(a.bits, b.bits));
}
K1B_OUTLINE Field square(Field a) { return reduce(Exact{}, wide_square(a.bits)); }

// (a - b) mod p for two 512-bit integers, with one reduction.
K1B_INLINE HastyField reduce_difference(const Hasty& mode, U512 a, const U512& b) {
  const uint32_t borrow = subtract_from(a, b);
  U256 high = a.slice<8, 8>();
  repay(mode, high, borrow);
  K1B_UNROLL
  for (int i = 0; i < 8; ++i) a.word[8 + i] = high.word[i];
  return reduce(mode, a);
}

K1B_INLINE HastyField product_minus_product(const HastyField& a, const HastyField& b,
                                            const HastyField& c, const HastyField& d) {
  return reduce_difference(a.mode(), wide_product(a.bits, b.bits), wide_product(c.bits, d.bits));
}

K1B_INLINE HastyField product_minus_square(const HastyField& a, const HastyField& b,
                                           const HastyField& c) {
  return reduce_difference(a.mode(), wide_product(a.bits, b.bits), wide_square(c.bits));
}

template <IsHasty Mode>
K1B_INLINE Residue<Mode> square_minus_twice(const Residue<Mode>& a, const Residue<Mode>& b) {
  return reduce(a.mode(), wide_square(a.bits, ProductSum((-b).bits)));
}

// The representative below p.
K1B_INLINE U256 canonical(const Field& a) {
  return reduce_once<CarryChains>(a.bits, field_prime());
}

K1B_INLINE bool is_zero(const Field& a) { return canonical(a).is_zero(); }
K1B_INLINE bool is_odd(const Field& a) { return canonical(a).is_odd(); }
K1B_INLINE bool operator==(const Field& a, const Field& b) { return canonical(a) == canonical(b); }

K1B_OUTLINE Field inverse(Field a) { return field(inverse_mod(canonical(a), field_prime())); }

// A run of squares is long enough to be hasty.
K1B_OUTLINE Field square_times(Field a, int count) {
  Field result = {};
  exactly(
      result,
      [&]<class Mode>(const Mode& mode)
          K1B_INLINE_LAMBDA { return square_times<Residue<Mode>>(in(mode, a), count); },
      false);
  return result;
}

}  // namespace k1b
