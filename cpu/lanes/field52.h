// The field in 5 limbs of 52 bits, for IFMA. It keeps the contract of math/field.h.
//
// Besides what lanes.h asks for, Isa has:
//
//   add_low_product(sum, a, b)   sum + the low 52 bits of the product of the low 52 bits of a and b
//   add_high_product(sum, a, b)  The same with the product's high 52 bits
//
// tests/proofs/test_lanes.py proves every bound and congruence here, for all inputs.
#pragma once

#include "cpu/lanes/lanes.h"
#include "cpu/lanes/limbs.h"

namespace k1b::inline K1B_TARGET {

// Inlined, these keep their values off the stack, and a value that is multiplied twice is carried
// once. The tests' twin would take minutes to compile.
#ifdef K1B_TEST_HOOKS
#define K1B_LARGE [[gnu::noinline]]
#else
#define K1B_LARGE K1B_ALWAYS_INLINE
#endif

// An engine that must keep its code small defines this itself.
#ifndef K1B_PRODUCT52
#define K1B_PRODUCT52 K1B_LARGE
#endif

// The most that a limb may hold, in multiples of 2^52.
constexpr int kMaxSize = 2048;

// With a Size, each limb is at most Size * 2^52. Sums and products come in this form, and are
// carried only if they are to be multiplied or stored.
//
// Without one, the value has been carried. Its top limb is below 2^50. Of the others only the low
// 52 bits count: what is above those is in the next limb already, and a product ignores it.
template <class Isa, int Size = 0>
struct Field52 : OnLanes<Field52<Isa>, Isa> {
  static_assert(Size <= kMaxSize);
  using Words = typename Isa::Words;
  using Base = Radix<52, 5>;

  // The size of what `counted` gives.
  static constexpr int kSize = Size == 0 ? 1 : Size;

  Words limb[5];

  Field52() = default;

  template <int Any>
  requires(Size == 0 && Any > 0)
      // NOLINTNEXTLINE(google-explicit-constructor): the contract's looser type converts.
      K1B_ALWAYS_INLINE Field52(const Field52<Isa, Any>& looser) {
    carry(looser.limb);
  }

  template <class LimbAt>
  static K1B_ALWAYS_INLINE Field52 of(LimbAt limb_at) {
    Field52 a;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 5; ++i) a.limb[i] = limb_at(i);
    return a;
  }

  K1B_ALWAYS_INLINE Words counted(int i) const {
    return Size > 0 || i == 4 ? limb[i] : limb[i] & Base::kMask;
  }

  static K1B_ALWAYS_INLINE Field52 from_words(const Words (&words)[4]) {
    return of([&](int i) K1B_INLINE_LAMBDA { return Base::limb_of(words, i); });
  }

  K1B_ALWAYS_INLINE void to_words(Words (&words)[4]) const requires(Size == 0) {
    Words limbs[5] = {counted(0), counted(1), counted(2), counted(3), counted(4)};
    Base::to_canonical(limbs, words);
  }

 private:
  K1B_LARGE void carry(const Words (&loose)[5]) {
    limb[0] = Isa::add_low_product(loose[0], loose[4] >> 48, Words{} + Base::kWrap);
    K1B_ALWAYS_UNROLL
    for (int i = 1; i < 4; ++i) limb[i] = loose[i] + (limb[i - 1] >> 52);
    limb[4] = (loose[4] & (Base::kMask >> 4)) + (limb[3] >> 52);
    K1B_LIVE(limb);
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

  template <int Size>
  K1B_ALWAYS_INLINE Columns52& add(const Field52<Isa, Size>& a) {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 5; ++i) column_[i] = column_[i] + a.counted(i);
    return *this;
  }

  // Needs no more than one product.
  K1B_ALWAYS_INLINE Columns52& negate() {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 10; ++i) column_[i] = kBias[i] - column_[i];
    return *this;
  }

  template <int Size>
  K1B_ALWAYS_INLINE Field52<Isa, Size> reduce() {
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
    return Field52<Isa, Size>::of([&](int i) K1B_INLINE_LAMBDA { return column_[i]; });
  }

 private:
  // A multiple of p, each of whose columns is above that of any product.
  static constexpr uint64_t kBias[10] = {
      0x10f84deff13211f, 0x10ffefffffb2eef, 0x10ffefffffc2eef, 0x10ffefffffc2eef, 0x100fefffffc2eef,
      0x100000000000000, 0x100000000000000, 0x100000000000000, 0x100000000000000, 0x1000000000000};

  K1B_ALWAYS_INLINE void add_limb_product(int at, Words a, Words b) {
    column_[at + 1] = Isa::add_high_product(column_[at + 1], a, b);
    column_[at] = Isa::add_low_product(column_[at], a, b);
  }

  Words column_[10] = {};
};

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto operator+(const Field52<Isa, A>& a, const Field52<Isa, B>& b) {
  using Sum = Field52<Isa, Field52<Isa, A>::kSize + Field52<Isa, B>::kSize>;
  return Sum::of([&](int i) K1B_INLINE_LAMBDA { return a.counted(i) + b.counted(i); });
}

// Each limb of 16p is just under 2^52, so those of this multiple are above a's.
template <class Isa, int A>
K1B_ALWAYS_INLINE auto operator-(const Field52<Isa, A>& a) {
  using Negative = Field52<Isa, Field52<Isa, A>::kSize + 1>;
  using Base = typename Negative::Base;
  return Negative::of([&](int i) K1B_INLINE_LAMBDA {
    const uint64_t sixteen_p = i == 0 ? Base::kMask + 1 - 16 * Base::kWrap : Base::kMask;
    return Negative::kSize * sixteen_p - a.counted(i);
  });
}

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto operator-(const Field52<Isa, A>& a, const Field52<Isa, B>& b) {
  return a + -b;
}

// Half of an odd a is (a >> 1) + (p + 1)/2. Each limb's lowest bit moves down, as 2^51.
template <class Isa, int A>
K1B_ALWAYS_INLINE auto half(const Field52<Isa, A>& a) {
  using Half = Field52<Isa, Field52<Isa, A>::kSize / 2 + 2>;
  using Words = typename Isa::Words;
  constexpr U256 kHalf =
      from_hex("7fffffffffffffffffffffffffffffffffffffffffffffffffffffff7ffffe18");
  const Words odd = a.counted(0) & 1;
  return Half::of([&](int i) K1B_INLINE_LAMBDA {
    Words sum =
        Isa::add_low_product(a.counted(i) >> 1, odd, Words{} + Half::Base::limb_of(kHalf, i));
    if (i == 4) return sum;
    return Isa::add_low_product(sum, a.counted(i + 1), Words{} + (uint64_t{1} << 51));
  });
}

// The products of carried values. A column has up to nine terms, and the reduction adds to it.
template <class Isa>
struct Products52 {
  using F = Field52<Isa>;
  using Columns = Columns52<Isa>;
  static constexpr int kOne = 11;
  static constexpr int kTwo = kOne + 17;  // With the bias that negates the second.

  K1B_PRODUCT52 static auto product(const F& a, const F& b) {
    return Columns().add_product(a, b).template reduce<kOne>();
  }

  K1B_PRODUCT52 static auto square(const F& a) {
    return Columns().double_and_add_square(a).template reduce<kOne>();
  }

  template <int B>
  K1B_PRODUCT52 static auto square_plus_twice(const F& a, const Field52<Isa, B>& b) {
    return Columns().add(b).double_and_add_square(a).template reduce<kOne + 2 * B>();
  }

  K1B_PRODUCT52 static auto product_minus_square(const F& a, const F& b, const F& c) {
    return Columns().double_and_add_square(c).negate().add_product(a, b).template reduce<kTwo>();
  }

  K1B_PRODUCT52 static auto product_minus_product(const F& a, const F& b, const F& c, const F& d) {
    return Columns().add_product(c, d).negate().add_product(a, b).template reduce<kTwo>();
  }
};

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto operator*(const Field52<Isa, A>& a, const Field52<Isa, B>& b) {
  return Products52<Isa>::product(a, b);
}

template <class Isa, int A>
K1B_ALWAYS_INLINE auto square(const Field52<Isa, A>& a) {
  return Products52<Isa>::square(a);
}

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto square_minus_twice(const Field52<Isa, A>& a, const Field52<Isa, B>& b) {
  return Products52<Isa>::square_plus_twice(a, -b);
}

template <class Isa, int A, int B, int C>
K1B_ALWAYS_INLINE auto product_minus_square(const Field52<Isa, A>& a, const Field52<Isa, B>& b,
                                            const Field52<Isa, C>& c) {
  return Products52<Isa>::product_minus_square(a, b, c);
}

template <class Isa, int A, int B, int C, int D>
K1B_ALWAYS_INLINE auto product_minus_product(const Field52<Isa, A>& a, const Field52<Isa, B>& b,
                                             const Field52<Isa, C>& c, const Field52<Isa, D>& d) {
  return Products52<Isa>::product_minus_product(a, b, c, d);
}

}  // namespace k1b::inline K1B_TARGET
