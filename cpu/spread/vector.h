// Eight values of one row, each in a lane of a Field52, and the ways that they move between lanes.
// The formulas in this folder are written over these functions, so the proofs and the tests can run
// them on other fields.
//
// Besides what field52.h asks for, Isa has:
//
//   shift_signed(a, bits)   a >> bits, in two's complement
//
// tests/proofs/test_lanes.py proves every bound and congruence here, for all inputs.
#pragma once

#include "cpu/lanes/field52.h"

namespace k1b::inline K1B_TARGET {

// The limbs of a quick product, or of a sum of Size of them. Each is in two's complement, and at
// most Size * 2^56 in size.
template <class Isa, int Size>
struct Rough {
  static_assert(Size <= 64);
  typename Isa::Words limb[5];

  template <class LimbAt>
  static K1B_ALWAYS_INLINE Rough of(LimbAt limb_at) {
    Rough a;
    K1B_ALWAYS_UNROLL
    for (int i = 4; i >= 0; --i) a.limb[i] = limb_at(i);  // The top one is ready first.
    return a;
  }
};

// The low 52 bits of each limb count, and no others. Only a quick product takes it.
template <class Isa>
struct Factor {
  typename Isa::Words limb[5];

  static K1B_ALWAYS_INLINE Factor from(const Field52<Isa>& a) {
    return {{a.limb[0], a.limb[1], a.limb[2], a.limb[3], a.limb[4]}};
  }
};

// ---- Between lanes ----

// Lane i takes the value of lane From[i].
template <int... From, class Vector>
K1B_ALWAYS_INLINE Vector permuted(const Vector& a) requires requires {
  a.limb;
}
{
  Vector moved;
  K1B_ALWAYS_UNROLL
  for (int i = 4; i >= 0; --i)
    moved.limb[i] = __builtin_shufflevector(a.limb[i], a.limb[i], From...);
  return moved;
}

template <int A, int B>
constexpr int kLarger = A > B ? A : B;  // NOLINT(bugprone-branch-clone)

// Those of `theirs` in the lanes whose bits are set.
template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto choose(uint32_t lanes, const Field52<Isa, A>& theirs,
                              const Field52<Isa, B>& others) {
  using Chosen = Field52<Isa, kLarger<A, B>>;
  return Chosen::of([&](int i) K1B_INLINE_LAMBDA {
    if constexpr (A + B == 0) {
      return Isa::blend(lanes, theirs.limb[i], others.limb[i]);
    } else {
      return Isa::blend(lanes, theirs.counted(i), others.counted(i));
    }
  });
}

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto choose(uint32_t lanes, const Rough<Isa, A>& theirs,
                              const Rough<Isa, B>& others) {
  return Rough<Isa, kLarger<A, B>>::of(
      [&](int i) K1B_INLINE_LAMBDA { return Isa::blend(lanes, theirs.limb[i], others.limb[i]); });
}

template <class Isa>
K1B_ALWAYS_INLINE Factor<Isa> choose(uint32_t lanes, const Factor<Isa>& theirs,
                                     Factor<Isa> others) {
  K1B_ALWAYS_UNROLL
  for (int i = 0; i < 5; ++i) others.limb[i] = Isa::blend(lanes, theirs.limb[i], others.limb[i]);
  return others;
}

// Sets one lane from any lane of a value in memory.
template <class Isa, int Size>
K1B_ALWAYS_INLINE void set_lane(Field52<Isa, Size>& a, size_t lane, const Field52<Isa, Size>& other,
                                size_t from) {
  K1B_ALWAYS_UNROLL
  for (int i = 0; i < 5; ++i)
    a.limb[i] = Isa::blend(1U << lane, typename Isa::Words{} + other.limb[i][from], a.limb[i]);
}

// ---- Small multiples ----

template <class Isa, int A>
K1B_ALWAYS_INLINE auto thrice(const Field52<Isa, A>& a) {
  return a + a + a;
}

template <class Isa, int A>
K1B_ALWAYS_INLINE auto times_seven(const Field52<Isa, A>& a) {
  return Field52<Isa, 7 * Field52<Isa, A>::kSize>::of(
      [&](int i) K1B_INLINE_LAMBDA { return (a.counted(i) << 3) - a.counted(i); });
}

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto operator+(const Rough<Isa, A>& a, const Rough<Isa, B>& b) {
  return Rough<Isa, A + B>::of([&](int i) K1B_INLINE_LAMBDA { return a.limb[i] + b.limb[i]; });
}

template <class Isa, int A, int B>
K1B_ALWAYS_INLINE auto operator-(const Rough<Isa, A>& a, const Rough<Isa, B>& b) {
  return Rough<Isa, A + B>::of([&](int i) K1B_INLINE_LAMBDA { return a.limb[i] - b.limb[i]; });
}

// Lane i times 2^Bits[i], which is at most 8.
template <uint64_t... Bits, class Isa, int A>
K1B_ALWAYS_INLINE auto shifted(const Rough<Isa, A>& a) {
  static_assert(((Bits <= 3) && ...));
  return Rough<Isa, 8 * A>::of(
      [&](int i) K1B_INLINE_LAMBDA { return a.limb[i] << typename Isa::Words{Bits...}; });
}

// ---- Arithmetic in which no carry waits for another ----

// a*b, plus p in the lanes whose bits are set. The top limb is below 2^48 without that, so there
// another product can be subtracted without leaving it negative.
template <class Isa>
K1B_ALWAYS_INLINE Rough<Isa, 1> quick_product(const Factor<Isa>& a, const Factor<Isa>& b,
                                              uint32_t lanes) {
  using Words = typename Isa::Words;
  using Base = Radix<52, 5>;
  const Words zero = {};
  const Words wrap = zero + 16 * Base::kWrap;

  // A term waits four cycles for the one before, so a long column has two sums.
  Words low[10] = {Isa::blend(lanes, zero - Base::kWrap, zero)};
  Words high[10] = {};
  const auto is_long = [](int k) K1B_INLINE_LAMBDA { return k >= 1 && k <= 6; };
  const auto column = [&](int k)
                          K1B_INLINE_LAMBDA { return is_long(k) ? low[k] + high[k] : low[k]; };
  const auto add_high = [&](int k, const Words& x, const Words& y) K1B_INLINE_LAMBDA {
    Words& sum = is_long(k) ? high[k] : low[k];
    sum = Isa::add_high_product(sum, x, y);
  };
  const auto fill = [&](int first, int last) K1B_INLINE_LAMBDA {
    K1B_ALWAYS_UNROLL
    for (int term = 24; term >= 0; --term) {
      const Words& x = a.limb[term / 5];
      const Words& y = b.limb[term % 5];
      const int k = term / 5 + term % 5;
      if (first <= k + 1 && k + 1 <= last) add_high(k + 1, x, y);
      if (first <= k && k <= last) low[k] = Isa::add_low_product(low[k], x, y);
    }
  };
  // Moves a column down five places, by 2^260 = 16 * kWrap (mod p). The top one has only 52 bits.
  const auto fold = [&](int k) K1B_INLINE_LAMBDA {
    const Words upper = column(k);
    low[k - 5] = Isa::add_low_product(low[k - 5], upper, wrap);
    add_high(k - 4, upper, wrap);
    if (k < 9) low[k - 4] = Isa::add_low_product(low[k - 4], upper >> 52, wrap);
  };

  // All that column 4 needs comes first, since its excess has yet to go round to column 0.
  fill(4, 9);
  fold(9);
  fold(8);
  fill(0, 3);
  fold(7);
  fold(6);
  fold(5);
  const Words top = column(4);
  return {{Isa::add_low_product(column(0), top >> 48, zero + Base::kWrap), column(1), column(2),
           column(3),
           (top & (Base::kMask >> 4)) | Isa::blend(lanes, zero + (uint64_t{1} << 48), zero)}};
}

// Carries all limbs at once. A carry that would cause another is lost, as is a top limb that does
// not fit. That happens to about one random row in 2^32, and `any` then says so.
template <class Isa>
class HastyCarries {
 public:
  using Field = Field52<Isa>;
  using Factors = Factor<Isa>;

  template <int Size>
  K1B_ALWAYS_INLINE Factor<Isa> to_factor(const Rough<Isa, Size>& a) {
    return carry<Factor<Isa>>(a, past_52_bits);
  }

  template <int Size>
  K1B_ALWAYS_INLINE Field52<Isa> to_field(const Rough<Isa, Size>& a) {
    return carry<Field52<Isa>>(a, past_50_bits);
  }

  // Nothing is lost while these have no bits past those.
  typename Isa::Words past_52_bits = {}, past_50_bits = {};

  bool any() const { return Isa::zeros(past_52_bits >> 52 | past_50_bits >> 50) != 0xff; }

 private:
  template <class Carried, int Size>
  K1B_ALWAYS_INLINE Carried carry(const Rough<Isa, Size>& a, typename Isa::Words& tops) {
    Carried carried;
    K1B_ALWAYS_UNROLL
    for (int i = 4; i > 0; --i) {
      carried.limb[i] = a.limb[i] + Isa::shift_signed(a.limb[i - 1], 52);
      if (i < 4) past_52_bits = past_52_bits | (carried.limb[i] ^ a.limb[i]);
    }
    carried.limb[0] = a.limb[0];
    tops = tops | carried.limb[4];
    K1B_LIVE(carried.limb);
    return carried;
  }
};

}  // namespace k1b::inline K1B_TARGET
