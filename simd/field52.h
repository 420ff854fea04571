// The field in 5 limbs of 52 bits, for IFMA. It keeps the contract of math/field.h.
//
// Besides what lanes.h asks for, Isa has:
//
//   add_low_product(sum, a, b)   sum + the low 52 bits of the product of the low 52 bits of a and b
//   add_high_product(sum, a, b)  The same with the product's high 52 bits
//
// tests/proofs/test_lanes.py proves every bound and congruence here, for all inputs.
#pragma once

#include "simd/lanes.h"
#include "simd/limbs.h"

namespace k1b::inline K1B_TARGET {

// The top limb is below 2^49. Of the others only the low 52 bits count: what is above those has
// been carried already, and a product ignores it.
template <class Isa>
struct Field52 : OnLanes<Field52<Isa>, Isa> {
  using Words = typename Isa::Words;
  using Base = Radix<52, 5>;

  Words limb[5];

  K1B_ALWAYS_INLINE Words clean(int i) const { return i == 4 ? limb[4] : limb[i] & Base::kMask; }

  static K1B_ALWAYS_INLINE Field52 from_words(const Words (&words)[4]) {
    Field52 a;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 5; ++i) a.limb[i] = Base::limb_of(words, i);
    return a;
  }

  K1B_ALWAYS_INLINE void to_words(Words (&words)[4]) const {
    Words limbs[5] = {clean(0), clean(1), clean(2), clean(3), clean(4)};
    Base::to_canonical(limbs, words);
  }

  // Limb i of 4p, which is at least that of any value.
  static constexpr uint64_t four_p(int i) { return 4 * Base::limb_of(field_prime(), i); }

  // The value whose limb i is limb_at(i), which may be up to 2^59.
  template <class LimbAt>
  static K1B_ALWAYS_INLINE Field52 carried(LimbAt limb_at) {
    const Words top = limb_at(4);
    Field52 a;
    a.limb[0] = Isa::add_low_product(limb_at(0), top >> 48, Words{} + Base::kWrap);
    K1B_ALWAYS_UNROLL
    for (int i = 1; i < 4; ++i) a.limb[i] = limb_at(i) + (a.limb[i - 1] >> 52);
    a.limb[4] = (top & (Base::kMask >> 4)) + (a.limb[3] >> 52);
    K1B_LIVE(a.limb);
    return a;
  }
};

// A sum of products, before it is reduced: column i counts 2^(52i) times.
template <class Isa>
class Columns52 {
 public:
  using F = Field52<Isa>;
  using Words = typename Isa::Words;

  K1B_ALWAYS_INLINE Columns52& add_product(const F& a, const F& b) {
    // From the top down, since the reduction starts there.
    K1B_ALWAYS_UNROLL
    for (int i = 4; i >= 0; --i) {
      K1B_ALWAYS_UNROLL
      for (int j = 4; j >= 0; --j) add_limb_product(i + j, a.limb[i], b.limb[j]);
    }
    return *this;
  }

  // Doubles what is there, and adds a^2.
  K1B_ALWAYS_INLINE Columns52& double_and_add_square(const F& a) {
    K1B_ALWAYS_UNROLL
    for (int i = 4; i >= 0; --i) {
      K1B_ALWAYS_UNROLL
      for (int j = i - 1; j >= 0; --j) add_limb_product(i + j, a.limb[i], a.limb[j]);
    }
    K1B_ALWAYS_UNROLL
    for (Words& each : column_) each = each + each;
    K1B_ALWAYS_UNROLL
    for (int i = 4; i >= 0; --i) add_limb_product(2 * i, a.limb[i], a.limb[i]);
    return *this;
  }

  K1B_ALWAYS_INLINE Columns52& subtract(const F& a) {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 5; ++i) column_[i] = column_[i] + (F::four_p(i) - a.clean(i));
    return *this;
  }

  // Needs no more than one product.
  K1B_ALWAYS_INLINE Columns52& negate() {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 10; ++i) column_[i] = kBias[i] - column_[i];
    return *this;
  }

  K1B_ALWAYS_INLINE F reduce() {
    // The upper five columns move down by 2^260 = kWrap * 16 (mod p). Each must first be cut to 52
    // bits, and what passes the last of them is too small to have a high half.
    const Words wrap = Words{} + 16 * F::Base::kWrap;
    add_limb_product(4, column_[9], wrap);
    K1B_ALWAYS_UNROLL
    for (int i = 5; i < 8; ++i) column_[i + 1] = column_[i + 1] + (column_[i] >> 52);
    const Words upper[4] = {column_[5], column_[6], column_[7], column_[8]};
    column_[4] = Isa::add_low_product(column_[4], upper[3] >> 52, wrap);
    K1B_ALWAYS_UNROLL
    for (int i = 3; i >= 0; --i) add_limb_product(i, upper[i], wrap);
    return F::carried([&](int i) K1B_INLINE_LAMBDA { return column_[i]; });
  }

 private:
  // A multiple of p, each of whose columns is above that of any product.
  static constexpr uint64_t kBias[10] = {
      0x10fc1eeff87a627, 0x10ffefffffbaeef, 0x10ffefffffc2eef, 0x10ffefffffc2eef, 0x100fefffffc2eef,
      0x100000000000000, 0x100000000000000, 0x100000000000000, 0x100000000000000, 0x800000000000};

  K1B_ALWAYS_INLINE void add_limb_product(int at, Words a, Words b) {
    column_[at + 1] = Isa::add_high_product(column_[at + 1], a, b);
    column_[at] = Isa::add_low_product(column_[at], a, b);
  }

  Words column_[10] = {};
};

template <class Isa>
K1B_ALWAYS_INLINE Field52<Isa> operator+(const Field52<Isa>& a, const Field52<Isa>& b) {
  return a.carried([&](int i) K1B_INLINE_LAMBDA { return a.clean(i) + b.clean(i); });
}

template <class Isa>
K1B_ALWAYS_INLINE Field52<Isa> operator-(const Field52<Isa>& a, const Field52<Isa>& b) {
  return a.carried([&](int i)
                       K1B_INLINE_LAMBDA { return a.clean(i) + (a.four_p(i) - b.clean(i)); });
}

template <class Isa>
K1B_ALWAYS_INLINE Field52<Isa> operator-(const Field52<Isa>& a) {
  return a.carried([&](int i) K1B_INLINE_LAMBDA { return a.four_p(i) - a.clean(i); });
}

// Half of an odd a is (a >> 1) + (p + 1)/2.
template <class Isa>
K1B_ALWAYS_INLINE Field52<Isa> three_halves(const Field52<Isa>& a) {
  constexpr U256 kHalf =
      from_hex("7fffffffffffffffffffffffffffffffffffffffffffffffffffffff7ffffe18");
  const auto if_odd = 0 - (a.clean(0) & 1);
  return a.carried([&](int i) K1B_INLINE_LAMBDA {
    const auto sum = a.clean(i) + (a.clean(i) >> 1) + (if_odd & Radix<52, 5>::limb_of(kHalf, i));
    return i == 4 ? sum : sum + ((a.clean(i + 1) & 1) << 51);
  });
}

// Inlined, products keep their values off the stack. The tests' twin would take minutes to compile.
#ifdef K1B_TEST_HOOKS
#define K1B_PRODUCT [[gnu::noinline]]
#else
#define K1B_PRODUCT K1B_ALWAYS_INLINE
#endif

template <class Isa>
K1B_PRODUCT Field52<Isa> operator*(const Field52<Isa>& a, const Field52<Isa>& b) {
  return Columns52<Isa>().add_product(a, b).reduce();
}

template <class Isa>
K1B_PRODUCT Field52<Isa> square(const Field52<Isa>& a) {
  return Columns52<Isa>().double_and_add_square(a).reduce();
}

template <class Isa>
K1B_PRODUCT Field52<Isa> square_minus_twice(const Field52<Isa>& a, const Field52<Isa>& b) {
  return Columns52<Isa>().subtract(b).double_and_add_square(a).reduce();
}

template <class Isa>
K1B_PRODUCT Field52<Isa> product_minus_square(const Field52<Isa>& a, const Field52<Isa>& b,
                                              const Field52<Isa>& c) {
  return Columns52<Isa>().double_and_add_square(c).negate().add_product(a, b).reduce();
}

template <class Isa>
K1B_PRODUCT Field52<Isa> product_minus_product(const Field52<Isa>& a, const Field52<Isa>& b,
                                               const Field52<Isa>& c, const Field52<Isa>& d) {
  return Columns52<Isa>().add_product(c, d).negate().add_product(a, b).reduce();
}

}  // namespace k1b::inline K1B_TARGET
