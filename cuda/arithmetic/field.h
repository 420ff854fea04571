// Integers modulo p = 2^256 - 2^32 - 977.
#pragma once

#include "cuda/arithmetic/fold.h"
#include "cuda/arithmetic/product.h"
#include "math/integers/inverse.h"

namespace k1b {

K1B_INLINE constexpr U256 field_prime() {
  return from_hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
}

// Any 256 bits are a legal value, so the smallest residues have two forms. Mode is Exact or Hasty
// (fold.h). Only exact values can be compared or read out.
template <class Mode>
struct Residue : Mode {
  U256 bits;

  K1B_INLINE const Mode& mode() const { return *this; }

  // An exact value may enter any computation. A hasty one leaves its own only with proof.
  template <class Other>
  K1B_INLINE Residue<Other> in(const Other& other) const {
    static_assert(Mode::kExact);
    return {other, bits};
  }
  K1B_INLINE Residue<Exact> exact(Lossless /*proof*/) const { return {{}, bits}; }
};

using Field = Residue<Exact>;
static_assert(sizeof(Field) == 32);

K1B_INLINE constexpr Field field(const U256& bits) { return {{}, bits}; }
K1B_INLINE constexpr Field field(uint32_t small) { return {{}, {small}}; }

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
using HastyField = Residue<Hasty>;

K1B_INLINE HastyField operator*(const HastyField& a, const HastyField& b) {
  return reduce(a.mode(), wide_product(a.bits, b.bits));
}
K1B_INLINE HastyField square(const HastyField& a) { return reduce(a.mode(), wide_square(a.bits)); }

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

// a*b - c*d
template <class F>
K1B_INLINE F product_minus_product(const F& a, const F& b, const F& c, const F& d) {
  if constexpr (F::kExact) {
    return a * b - c * d;
  } else {
    return reduce_difference(a.mode(), wide_product(a.bits, b.bits), wide_product(c.bits, d.bits));
  }
}

// a*b - c^2
template <class F>
K1B_INLINE F product_minus_square(const F& a, const F& b, const F& c) {
  if constexpr (F::kExact) {
    return a * b - square(c);
  } else {
    return reduce_difference(a.mode(), wide_product(a.bits, b.bits), wide_square(c.bits));
  }
}

// a^2 - 2b
template <class F>
K1B_INLINE F square_minus_twice(const F& a, const F& b) {
  if constexpr (F::kExact) {
    return square(a) - b - b;
  } else {
    return reduce(a.mode(), wide_square(a.bits, ProductSum((-b).bits)));
  }
}

// The representative below p.
K1B_INLINE U256 canonical(const Field& a) { return reduce_once(a.bits, field_prime()); }

K1B_INLINE bool is_zero(const Field& a) { return canonical(a).is_zero(); }
K1B_INLINE bool is_odd(const Field& a) { return canonical(a).is_odd(); }
K1B_INLINE bool operator==(const Field& a, const Field& b) { return canonical(a) == canonical(b); }

// 1 / a, or 0 if a is 0.
K1B_OUTLINE Field inverse(Field a) { return field(inverse_mod(canonical(a), field_prime())); }

// a^(2^count)
K1B_OUTLINE Field square_times(Field a, int count) {
  Field result = {};
  exactly(
      result,
      [&](const auto& mode) K1B_INLINE_LAMBDA {
        auto power = a.in(mode);
        K1B_NO_UNROLL
        for (int i = 0; i < count; ++i) power = square(power);
        return power;
      },
      false);
  return result;
}

// a^((p + 1)/4): a square root of a, if it has one. In binary the exponent is 223 ones, a zero, 22
// ones, and 00001100. Below, xN is a^(2^N - 1).
K1B_OUTLINE Field root_candidate(Field a) {
  const Field x2 = square(a) * a;
  const Field x3 = square(x2) * a;
  const Field x6 = square_times(x3, 3) * x3;
  const Field x9 = square_times(x6, 3) * x3;
  const Field x11 = square_times(x9, 2) * x2;
  const Field x22 = square_times(x11, 11) * x11;
  const Field x44 = square_times(x22, 22) * x22;
  const Field x88 = square_times(x44, 44) * x44;
  const Field x176 = square_times(x88, 88) * x88;
  const Field x220 = square_times(x176, 44) * x44;
  const Field x223 = square_times(x220, 3) * x3;
  return square_times(square_times(square_times(x223, 23) * x22, 6) * x2, 2);
}

}  // namespace k1b
