// The part of math/field.h's contract that is the same for every field on vector lanes.
//
// Such a field derives from OnLanes, and has an array `limb` of vectors, from_words, and to_words,
// which gives the representative below p. Its class of instructions, Isa, has kLanes, a vector
// Words of so many uint64_t, a vector HalfWords of twice as many uint32_t, the
// carry chains OneWord of cpu/scalar/, and:
//
//   zeros(words)                 Bit i says whether lane i is 0
//   blend(bits, theirs, others)  Lane i of `theirs` where bit i is set, and otherwise of `others`
//   transpose(rows, words)       Sets lane i of the 4 words from the 32 bytes at rows[i]
#pragma once

#include <cstring>

#include "cpu/scalar/field64.h"
#include "math/field.h"

namespace k1b::inline K1B_TARGET {

template <size_t Lanes>
class LaneMask {
 public:
  LaneMask() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): as the contract's masks are written.
  K1B_ALWAYS_INLINE LaneMask(bool all) : bits_(all ? kAll : 0) {}

  static K1B_ALWAYS_INLINE LaneMask of_bits(uint32_t bits) {
    LaneMask mask;
    mask.bits_ = bits & kAll;
    return mask;
  }

  K1B_ALWAYS_INLINE uint32_t bits() const { return bits_; }
  K1B_ALWAYS_INLINE bool operator[](size_t lane) const { return (bits_ >> lane & 1) != 0; }

  K1B_ALWAYS_INLINE LaneMask operator!() const { return of_bits(~bits_); }
  K1B_ALWAYS_INLINE LaneMask operator&&(LaneMask other) const {
    return of_bits(bits_ & other.bits_);
  }
  K1B_ALWAYS_INLINE LaneMask operator||(LaneMask other) const {
    return of_bits(bits_ | other.bits_);
  }
  K1B_ALWAYS_INLINE LaneMask operator!=(LaneMask other) const {
    return of_bits(bits_ ^ other.bits_);
  }

 private:
  static constexpr uint32_t kAll = (1U << Lanes) - 1;
  uint32_t bits_;
};

template <size_t Lanes>
K1B_ALWAYS_INLINE bool any(LaneMask<Lanes> mask) {
  return mask.bits() != 0;
}

// A T for each lane.
template <class T, size_t Lanes>
struct PerLane {
  T of[Lanes];

  PerLane() = default;
  K1B_ALWAYS_INLINE explicit PerLane(const T& value) {
    for (T& each : of) each = value;
  }

  template <class Test>
  K1B_ALWAYS_INLINE LaneMask<Lanes> where(Test test) const {
    uint32_t bits = 0;
    K1B_ALWAYS_UNROLL
    for (size_t lane = 0; lane < Lanes; ++lane) bits |= (test(of[lane]) ? 1U : 0U) << lane;
    return LaneMask<Lanes>::of_bits(bits);
  }

  // For digits.
  K1B_ALWAYS_INLINE LaneMask<Lanes> is_zero() const {
    return where([](const T& digit) K1B_INLINE_LAMBDA { return digit.is_zero(); });
  }
  K1B_ALWAYS_INLINE LaneMask<Lanes> is_negative() const {
    return where([](const T& digit) K1B_INLINE_LAMBDA { return digit.is_negative(); });
  }
};

// Each row's entry(row), which is a U256, as 4 words in its lane.
template <class Isa, class Row, class Entry>
K1B_ALWAYS_INLINE void to_lanes(const PerLane<Row, Isa::kLanes>& rows, Entry entry,
                                typename Isa::Words (&words)[4]) {
  const void* places[Isa::kLanes];
  K1B_ALWAYS_UNROLL
  for (size_t lane = 0; lane < Isa::kLanes; ++lane) places[lane] = &entry(rows.of[lane]);
  Isa::transpose(places, words);
}

template <class Isa>
K1B_ALWAYS_INLINE PerLane<U256, Isa::kLanes> from_lanes(const typename Isa::Words (&words)[4]) {
  PerLane<U256, Isa::kLanes> rows;
  for (size_t lane = 0; lane < Isa::kLanes; ++lane) {
    const uint64_t own[4] = {words[0][lane], words[1][lane], words[2][lane], words[3][lane]};
    std::memcpy(&rows.of[lane], own, sizeof own);
  }
  return rows;
}

template <class F, class Isa>
struct OnLanes {
  static constexpr size_t kLanes = Isa::kLanes;
  using Instructions = Isa;
  using Words = typename Isa::Words;
  using Integers = WideWords;
  using Mask = LaneMask<kLanes>;
  template <class T>
  using PerRow = PerLane<T, kLanes>;
  using Stored = F;

  static K1B_ALWAYS_INLINE void keep_in_step() {}
  K1B_ALWAYS_INLINE const F& stored() const { return static_cast<const F&>(*this); }

  static K1B_ALWAYS_INLINE F from(const U256& bits) {
    const Words zero = {};
    return F::from_words(
        {zero + bits.pair(0), zero + bits.pair(1), zero + bits.pair(2), zero + bits.pair(3)});
  }
  template <std::same_as<F> Same>
  static K1B_ALWAYS_INLINE const F& from(const Same& stored) {
    return stored;
  }

  // An entry is a U256, or a value of F whose same lane is the row's.
  template <class T, class Entry>
  static K1B_ALWAYS_INLINE F pick(const PerRow<T>& digit, Entry entry) {
    if constexpr (std::is_same_v<std::decay_t<decltype(entry(digit.of[0]))>, U256>) {
      Words words[4];
      to_lanes<Isa>(digit, entry, words);
      return F::from_words(words);
    } else {
      F picked = entry(digit.of[0]);
      K1B_ALWAYS_UNROLL
      for (size_t lane = 1; lane < kLanes; ++lane) {
        blend(picked, Mask::of_bits(1U << lane), entry(digit.of[lane]));
      }
      return picked;
    }
  }

  // Each row's representative below p.
  K1B_INLINE PerRow<U256> canonical() const {
    Words words[4];
    stored().to_words(words);
    return from_lanes<Isa>(words);
  }
};

template <class F>
concept IsOnLanes = requires {
  typename F::Instructions;
};

// ---- Blends ----

template <IsOnLanes F>
K1B_ALWAYS_INLINE void blend(F& value, MaskOf<F> mask, const F& other) {
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < std::extent_v<decltype(value.limb)>; ++i) {
    value.limb[i] = F::Instructions::blend(mask.bits(), other.limb[i], value.limb[i]);
  }
}

template <class T, size_t Lanes>
K1B_ALWAYS_INLINE void blend(PerLane<T, Lanes>& value, LaneMask<Lanes> mask,
                             const PerLane<T, Lanes>& other) {
  for (size_t lane = 0; lane < Lanes; ++lane)
    value.of[lane] = mask[lane] ? other.of[lane] : value.of[lane];
}

// A point, or any other struct of three or four values of F.
template <template <class> class Struct, IsOnLanes F>
K1B_ALWAYS_INLINE void blend(Struct<F>& value, MaskOf<F> mask, const Struct<F>& other) {
  const auto each = [&](auto&... parts) K1B_INLINE_LAMBDA {
    return [&](const auto&... others) K1B_INLINE_LAMBDA { (blend(parts, mask, others), ...); };
  };
  if constexpr (sizeof value == 3 * sizeof(F)) {
    auto& [a, b, c] = value;
    const auto& [x, y, z] = other;
    each(a, b, c)(x, y, z);
  } else {
    auto& [a, b, c, d] = value;
    const auto& [w, x, y, z] = other;
    each(a, b, c, d)(w, x, y, z);
  }
}

// A single value is blended without a branch, which a random mask would defeat. Anything larger is
// worth skipping where no lane needs it, and its masks are seldom mixed.
template <class T, size_t Lanes, class Compute>
K1B_ALWAYS_INLINE void update(T& value, LaneMask<Lanes> mask, Compute compute) {
  if constexpr (IsOnLanes<T>) {
    blend(value, mask, T(compute()));
  } else if (any(mask)) {
    T result = compute();
    if (any(!mask)) blend(result, !mask, value);  // NOLINT(readability-suspicious-call-argument)
    value = result;
  }
}

// ---- Tests ----

template <IsOnLanes A>
K1B_INLINE MaskOf<A> is_zero(const A& a) {
  typename A::Words words[4];
  typename A::Stored(a).to_words(words);
  return MaskOf<A>::of_bits(A::Instructions::zeros(words[0] | words[1] | words[2] | words[3]));
}

template <IsOnLanes A>
K1B_INLINE MaskOf<A> is_odd(const A& a) {
  typename A::Words words[4];
  typename A::Stored(a).to_words(words);
  return !MaskOf<A>::of_bits(A::Instructions::zeros(words[0] & 1));
}

template <IsOnLanes A, IsOnLanes B>
K1B_ALWAYS_INLINE MaskOf<A> operator==(const A& a, const B& b) {
  return is_zero(a - b);
}

template <IsOnLanes A, IsOnLanes B>
K1B_ALWAYS_INLINE MaskOf<A> operator!=(const A& a, const B& b) {
  return !is_zero(a - b);
}

// ---- Powers ----

// Enough of a field for several groups to be raised to a power together.
template <class F>
K1B_ALWAYS_INLINE Both<F> operator*(const Both<F>& a, const Both<F>& b) {
  return {a.first * b.first, a.second * b.second};
}

template <class F>
K1B_ALWAYS_INLINE Both<F> square(const Both<F>& a) {
  return {square(a.first), square(a.second)};
}

// ---- Inverses ----

// Needs no lane to be 0. The lanes share one inversion, which a lone row is quicker at.
template <class T, size_t Lanes>
K1B_INLINE PerLane<T, Lanes> inverses(const PerLane<T, Lanes>& rows, const T& one) {
  struct Values {
    const PerLane<T, Lanes>& rows;
    PerLane<T, Lanes>& inverted;

    static bool has(uint32_t /*lane*/) { return true; }
    const T& of(uint32_t lane) const { return rows.of[lane]; }
    T& inverse_of(uint32_t lane) const { return inverted.of[lane]; }
  };
  PerLane<T, Lanes> inverted;
  invert_together(Values{rows, inverted}, Lanes, one);
  return inverted;
}

template <IsOnLanes F>
[[gnu::noinline]] F inverse(const F& a) {
  using One = Field64<typename F::Instructions::OneWord>;
  PerLane<U256, F::kLanes> bits = a.canonical();
  PerLane<One, F::kLanes> rows;
  for (size_t lane = 0; lane < F::kLanes; ++lane) rows.of[lane] = One::from(bits.of[lane]);
  rows = inverses(rows, One::from({1}));
  for (size_t lane = 0; lane < F::kLanes; ++lane) bits.of[lane] = rows.of[lane].canonical();
  return F::pick(
      bits, [](const U256& each) -> auto& { return each; });
}

}  // namespace k1b::inline K1B_TARGET
