// A scalar as 43 base-8 digits over the Eisenstein integers a + b*w, where w^2 + w + 1 = 0 and w
// acts on points as (x, y) -> (beta*x, y). See "Eisenstein digits" in docs/mathematics.md.
#pragma once

#include <cstring>

#include "math/integers/scalar.h"
#include "math/integers/seal.h"

namespace k1b {

constexpr int kDigitCount = 43;
constexpr int kMultipleCount = 11;

// a + b*w
struct Eisenstein {
  int8_t a, b;
};

// The multiples of a point that multiples.h tabulates, in its order. With the six units they give
// every nonzero residue mod 8.
K1B_INLINE constexpr Eisenstein tabulated_multiple(int index) {
  constexpr Eisenstein kMultiples[kMultipleCount] = {
      {2, 0}, {3, 0}, {1, 0}, {3, 1}, {3, -1}, {4, 1}, {2, 1}, {4, 2}, {4, 0}, {5, 2}, {3, 2}};
  return kMultiples[index];
}

// Zero, or +-w^turns times a tabulated multiple.
struct Digit {
  uint8_t code;

  static K1B_INLINE constexpr Digit of(int index, int turns, int negative) {
    return {static_cast<uint8_t>(0x80 | negative << 6 | turns << 4 | index)};
  }
  K1B_INLINE constexpr bool is_zero() const { return code == 0; }
  K1B_INLINE constexpr bool is_negative() const { return (code & 0x40) != 0; }
  K1B_INLINE constexpr int turns() const { return code >> 4 & 3; }
  K1B_INLINE constexpr int index() const { return code & 15; }
};

// Least significant first.
struct alignas(4) Digits {
  Digit at[kDigitCount];
  uint8_t parity;  // The XOR of their codes.

  // Digit i, as if those below `low` were zero.
  K1B_INLINE Digit down_to(int low, int i) const { return i >= low ? at[i] : Digit{}; }

  K1B_INLINE bool is_intact() const {
    uint32_t words[sizeof *this / 4];
    std::memcpy(words, __builtin_assume_aligned(this, 4), sizeof words);
    return (Seal() << words).byte() == 0;
  }
};

// The digit of each residue (a mod 8, b mod 8), and its value.
struct DigitTable {
  struct alignas(4) Entry {
    Digit digit;
    Eisenstein value;
    int8_t padding;
  };
  Entry of[8][8];

  static K1B_INLINE consteval DigitTable build() {
    DigitTable table{};
    for (int index = 0; index < kMultipleCount; ++index) {
      Eisenstein v = tabulated_multiple(index);
      for (int power = 0; power < 6; ++power) {  // (-w)^power runs through the units.
        table.of[v.a & 7][v.b & 7] = {Digit::of(index, power % 3, power % 2), v, 0};
        v = {v.b, static_cast<int8_t>(v.b - v.a)};
      }
    }
    return table;
  }
};

// a + b*w, each in two's complement and below 2^129 in size.
struct Split {
  Uint<5> a, b;
};

// k * fraction / 2^288, to the nearest integer.
K1B_INLINE U256 rounded_quotient(const Scalar& k, const Uint<6>& fraction) {
  U256 scaled = wide_product(k.bits, fraction).slice<8, 8>();
  add_to(scaled, {0x80000000U});
  return scaled.slice<1, 8>();
}

// The remainder of k on division by A - B*w, the prime above n that acts on points as zero.
K1B_INLINE Split split(const Scalar& k) {
  constexpr Uint<4> kA = from_hex<4>("3086d221a7d46bcde86c90e49284eb15");
  constexpr Uint<4> kB = from_hex<4>("e4437ed6010e88286f547fa90abfe4c3");
  constexpr Uint<5> kSum = from_hex<5>("114ca50f7a8e2f3f657c1108d9d44cfd8");  // A + B
  constexpr Uint<6> kSumOverN = from_hex<6>("114ca50f7a8e2f3f657c1108d9d44cfd95fbc92c1");
  constexpr Uint<6> kBOverN = from_hex<6>("e4437ed6010e88286f547fa90abfe4c4221208ad");
  const U256 q1 = rounded_quotient(k, kSumOverN);
  const U256 q2 = rounded_quotient(k, kBOverN);

  U256 a = k.bits;
  subtract_from(a, wide_product(q1, kA).slice<0, 8>());
  subtract_from(a, wide_product(q2, kB).slice<0, 8>());
  U256 b = wide_product(q1, kB).slice<0, 8>();
  subtract_from(b, wide_product(q2, kSum).slice<0, 8>());
  K1B_BOUND(a.word[4] + 2 < 4);
  K1B_BOUND(b.word[4] + 2 < 4);
  return {a.slice<0, 5>(), b.slice<0, 5>()};
}

// Writes digits with sum(digits[i] * 8^i) = k (mod n).
K1B_INLINE void recode(const Scalar& k, Digits& digits) {
  static constexpr DigitTable kTable = DigitTable::build();
  Split rest = split(k);
  int32_t carry_a = 0;
  int32_t carry_b = 0;
  Seal seal;
  // Four at a time, since a warp stores its bytes no faster than its words.
  K1B_NO_UNROLL
  for (int first = 0; first < kDigitCount; first += 4) {
    uint32_t codes = 0;
    K1B_UNROLL
    for (int i = 0; i < 4; ++i) {
      carry_a += static_cast<int32_t>(rest.a.word[0] >> 3 * i & 7);
      carry_b += static_cast<int32_t>(rest.b.word[0] >> 3 * i & 7);
      const DigitTable::Entry entry = kTable.of[carry_a & 7][carry_b & 7];
      codes |= uint32_t{entry.digit.code} << 8 * i;
      carry_a = (carry_a - entry.value.a) >> 3;
      carry_b = (carry_b - entry.value.b) >> 3;
    }
    std::memcpy(__builtin_assume_aligned(reinterpret_cast<uint8_t*>(&digits) + first, 4), &codes,
                4);
    seal << codes;
    rest = {shift_right(rest.a, 12), shift_right(rest.b, 12)};
  }
  // Nothing is left over: a 44th digit is zero, and the carries cancel the 28 sign bits that
  // remain.
  K1B_BOUND(digits.parity == 0);
  K1B_BOUND((rest.a.word[0] + static_cast<uint32_t>(carry_a)) << 4 == 0);
  K1B_BOUND((rest.b.word[0] + static_cast<uint32_t>(carry_b)) << 4 == 0);
  digits.parity = seal.byte();
}

}  // namespace k1b
