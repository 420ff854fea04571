// A scalar as a sum of few terms, each a unit times a power of two, and perhaps times
// 1 + 2w = sqrt(-3). See "One row across the lanes" in docs/mathematics.md.
#pragma once

#include "math/curve/digits.h"

namespace k1b::inline K1B_TARGET {

// +-w^turns * 2^power
struct alignas(4) Term {
  uint8_t power, turns, is_negative, padding;
};

// The terms are at least two powers apart.
struct Terms {
  static constexpr int kMaxPower = 129;

  Term of[2][kMaxPower / 2 + 1];  // The second kind is to be multiplied by sqrt(-3).
  uint32_t count[2];
  uint32_t seal;  // The XOR of them all.

  bool is_intact() const {
    uint32_t found = 0;
    for (int kind = 0; kind < 2; ++kind) {
      for (uint32_t i = 0; i < count[kind]; ++i) found ^= std::bit_cast<uint32_t>(of[kind][i]);
    }
    return found == seal;
  }
};

// The digit of each residue (a mod 4, b mod 4) that is not a multiple of 2.
struct OddDigitTable {
  struct alignas(8) Entry {
    Term term;  // Of power 0.
    Eisenstein value;
    uint8_t kind;
  };
  Entry of[4][4];

  static consteval OddDigitTable build() {
    OddDigitTable table{};
    for (uint8_t kind = 0; kind < 2; ++kind) {
      Eisenstein v = {1, static_cast<int8_t>(2 * kind)};
      for (uint8_t power = 0; power < 6; ++power) {  // (-w)^power runs through the units.
        const Term term = {0, static_cast<uint8_t>(power % 3), static_cast<uint8_t>(power % 2), 0};
        table.of[v.a & 3][v.b & 3] = {term, v, kind};
        v = {v.b, static_cast<int8_t>(v.b - v.a)};
      }
    }
    return table;
  }
};

// Writes the terms from the lowest up, a step at a time.
class TermWriter {
 public:
  K1B_ALWAYS_INLINE TermWriter(const Split& k, Terms& terms) : k_(k), terms_(terms) {
    terms.count[0] = terms.count[1] = terms.seal = 0;
  }

  // Does nothing once all are written.
  K1B_ALWAYS_INLINE void step() {
    static constexpr OddDigitTable kTable = OddDigitTable::build();
    if (is_done()) return;
    if (power_ + 1 == known_) {  // A digit needs two bits.
      K1B_BOUND(known_ / 32 < 5);
      a_ += int64_t{k_.a.word[known_ / 32]} << 1;
      b_ += int64_t{k_.b.word[known_ / 32]} << 1;
      known_ += 32;
    }
    const int zeros =
        std::countr_zero(static_cast<uint64_t>(a_ | b_ | int64_t{1} << (known_ - 1 - power_)));
    a_ >>= zeros;
    b_ >>= zeros;
    power_ += zeros;
    if (power_ + 1 == known_ || is_done()) return;
    const OddDigitTable::Entry& digit = kTable.of[a_ & 3][b_ & 3];
    a_ -= digit.value.a;
    b_ -= digit.value.b;
    const uint32_t term = std::bit_cast<uint32_t>(digit.term) | static_cast<uint32_t>(power_);
    terms_.of[digit.kind][terms_.count[digit.kind]++] = std::bit_cast<Term>(term);
    terms_.seal ^= term;
  }

  K1B_ALWAYS_INLINE void finish() {
    while (!is_done()) step();
    K1B_LIVE(terms_.of[0][0]);
  }

 private:
  K1B_ALWAYS_INLINE bool is_done() const { return power_ > Terms::kMaxPower; }

  const Split& k_;
  Terms& terms_;

  // What the terms so far leave of k's low `known_` bits, over 2^power_.
  int64_t a_ = 0, b_ = 0;
  int power_ = -1;
  int known_ = 0;
};

}  // namespace k1b::inline K1B_TARGET
