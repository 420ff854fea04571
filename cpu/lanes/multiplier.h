// a*P and b*G, for one group of rows after another.
//
// The ladder leaves the CPU's scalar units idle. So between its formulas, those fetch the
// generator's entries for this group, and write the ladder's digits for the next.
#pragma once

#include "cpu/lanes/lanes.h"
#include "cpu/lanes/limbs.h"
#include "math/checks/conclusion.h"
#include "math/curve/generator.h"
#include "math/curve/ladder.h"

namespace k1b::inline K1B_TARGET {

template <size_t Lanes>
using LaneFactors = PerLane<Scalar<WideWords>, Lanes>;

// The digits of a group's rows, with those of each position side by side.
template <size_t Lanes>
class LaneDigits {
 public:
  struct Position : PerLane<Digit, Lanes> {
    K1B_ALWAYS_INLINE LaneMask<Lanes> is_zero() const { return !bits(Digit::kNonzeroBit); }
    K1B_ALWAYS_INLINE LaneMask<Lanes> is_negative() const { return bits(Digit::kNegativeBit); }

    // That bit of each code. The product gathers the lowest bit of each byte in the top byte.
    K1B_ALWAYS_INLINE LaneMask<Lanes> bits(int bit) const {
      uint64_t codes = 0;
      std::memcpy(&codes, this->of, Lanes);
      const uint64_t gathered = (codes >> bit & 0x0101010101010101) * 0x0102040810204080;
      return LaneMask<Lanes>::of_bits(static_cast<uint32_t>(gathered >> 56));
    }
  };

  void take(const Digits (&rows)[Lanes]) {
    for (size_t i = 0; i < sizeof(Digits); ++i) {
      for (size_t lane = 0; lane < Lanes; ++lane)
        at_[i].of[lane] = reinterpret_cast<const Digit*>(&rows[lane])[i];
    }
  }

  // As `ladder` asks for them.
  K1B_ALWAYS_INLINE Position down_to(int low, int i) const {
    return i >= low ? at_[i] : Position{};
  }

  LaneMask<Lanes> are_intact() const {
    PerLane<uint8_t, Lanes> sums(0);
    for (const Position& position : at_) {
      for (size_t lane = 0; lane < Lanes; ++lane) sums.of[lane] ^= position.of[lane].code;
    }
    return sums.where([](uint8_t sum) { return sum == 0; });
  }

 private:
  Position at_[sizeof(Digits)];  // The last has their parities.
};

// Writes a group's LaneDigits, a step at a time. The lanes take turns.
template <size_t Lanes>
class LaneRecoder {
 public:
  void start(const LaneFactors<Lanes>& k) {
    k_ = k;
    left_ = kSteps;
  }

  // Does nothing once all are written.
  K1B_ALWAYS_INLINE void step() {
    if (left_ == 0) return;
    const size_t lane = --left_ % Lanes;
    const int round = static_cast<int>((kSteps - 1 - left_) / Lanes);
    if (round == 0) {
      recoders_[lane] = Recoder(k_.of[lane]);
    } else {
      recoders_[lane].write_four(4 * (round - 1), rows_[lane]);
    }
  }

  [[gnu::noinline]] void finish(LaneDigits<Lanes>& digits) {
    while (left_ > 0) step();
    for (size_t lane = 0; lane < Lanes; ++lane) recoders_[lane].finish(rows_[lane]);
    digits.take(rows_);
  }

 private:
  static constexpr size_t kSteps = Lanes * (1 + sizeof(Digits) / 4);

  LaneFactors<Lanes> k_;
  Recoder recoders_[Lanes];
  Digits rows_[Lanes];
  size_t left_;
};

// The digits that WindowDigits gives, for a group at once. Each step fetches the entry of one.
template <class Isa, uint32_t TableBits>
class LaneWindows {
 public:
  static constexpr size_t kLanes = Isa::kLanes;
  using Words = typename Isa::Words;

  struct alignas(Words) Digits : PerLane<WindowDigit, kLanes> {
    static_assert(sizeof(WindowDigit) == 8 && offsetof(WindowDigit, negative) == 4);

    K1B_ALWAYS_INLINE LaneMask<kLanes> is_zero() const { return are_zero(0xffffffff); }
    K1B_ALWAYS_INLINE LaneMask<kLanes> is_negative() const { return !are_zero(uint64_t{1} << 32); }
    K1B_ALWAYS_INLINE LaneMask<kLanes> are_zero(uint64_t bits) const {
      Words digits;
      std::memcpy(&digits, this->of, sizeof digits);
      return LaneMask<kLanes>::of_bits(Isa::zeros(digits & bits));
    }
  };

  [[gnu::noinline]] void start(LaneFactors<kLanes> k, const GeneratorTable& table) {
    Words negated = {};
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const Scalar<WideWords> both[2] = {k.of[lane], -k.of[lane]};
      negated[lane] = is_high(both[0].bits) ? 1 : 0;
      k.of[lane] = both[negated[lane]];
    }
    Words words[4];
    to_lanes<Isa>(
        k, [](const Scalar<WideWords>& row) -> auto& { return row.bits; }, words);
    Words carry = {};
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < kWindows; ++i) {
      const Words value = Base::limb_of(words, i) + carry;
      carry = (value + Base::kMask / 2) >> TableBits;  // Above half the radix, a digit is negative.
      const Words size = ((value ^ -carry) + carry) & Base::kMask;
      const Words digits = size | (carry ^ negated) << 32;
      std::memcpy(windows_[i].of, &digits, sizeof digits);
    }
    entries_ = table.entries;
    fetched_ = 0;
  }

  K1B_ALWAYS_INLINE void step() {
    if (fetched_ == kWindows * kLanes) return;
    const uint32_t window = fetched_ / kLanes;
    const WindowDigit digit = windows_[window].of[fetched_++ % kLanes];
    __builtin_prefetch(&digit.in({entries_, TableBits}, window), 0, 2);
  }

  // As `times_generator` asks for them. If no ladder has come before, each fetches a later window.
  struct Reader {
    LaneWindows& of;
    uint32_t taken = 0;

    K1B_ALWAYS_INLINE const Digits& next(const GeneratorTable& /*table*/) {
      while (of.fetched_ < kWindows * kLanes && of.fetched_ < (taken + 3) * kLanes) of.step();
      return of.windows_[taken++];
    }
  };

 private:
  static constexpr int kWindows = GeneratorTable{nullptr, TableBits}.windows();
  using Base = Radix<TableBits, kWindows>;

  Digits windows_[kWindows];
  Affine<U256>* entries_;
  uint32_t fetched_;
};

template <class F, uint32_t TableBits>
class Multiplier {
 public:
  // Sets `a` to the point P with this x.
  void take_key(const F& x) { a = {Jacobian<F>::from(Scaled<F>::key(x))}; }

  // Takes the digits that `recoder` was started on, which frees it for the next group.
  void take_digits() { recoder.finish(digits_); }

  // Returns the rows that failed a self-check.
  MaskOf<F> multiply_key() {
    tabulate_key();
    climb();
    return K1B_FAILS(digits_.are_intact());
  }

  [[gnu::noinline, gnu::flatten]] void multiply_generator(const GeneratorTable& table) {
    b = times_generator(F(), typename decltype(windows)::Reader{windows}, table);
  }

  LaneRecoder<F::kLanes> recoder;
  LaneWindows<typename F::Instructions, TableBits> windows;
  Scaled<F> a;
  Jacobian<F> b;

 private:
  [[gnu::noinline]] void tabulate_key() {
    multiples_.z = tabulate(Affine<F>{a.point.x, a.point.y}, multiples_);
  }

  [[gnu::noinline, gnu::flatten]] void climb() {
    a = {ladder(F(), digits_, 0, kDigitCount, multiples_, [this]() K1B_INLINE_LAMBDA {
      windows.step();
      recoder.step();
    })};
  }

  Multiples<F> multiples_;
  LaneDigits<F::kLanes> digits_;
};

}  // namespace k1b::inline K1B_TARGET
