// A scalar as 43 base-8 digits over the Eisenstein integers a + b*w, where w^2 + w + 1 = 0 and w
// acts on points as (x, y) -> (beta*x, y). See "Eisenstein digits" in docs/mathematics.md.
#pragma once

#include <cstring>

#include "math/integers/scalar.h"
#include "math/integers/seal.h"

namespace k1b::inline K1B_TARGET {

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

  static constexpr int kNegativeBit = 6;
  static constexpr int kNonzeroBit = 7;

  static K1B_INLINE constexpr Digit of(int index, int turns, int negative) {
    return {static_cast<uint8_t>(1 << kNonzeroBit | negative << kNegativeBit | index << 2 | turns)};
  }
  K1B_INLINE constexpr bool is_zero() const { return code == 0; }
  K1B_INLINE constexpr bool is_negative() const { return (code >> kNegativeBit & 1) != 0; }

  // 4 * index + turns
  K1B_INLINE constexpr uint32_t place() const { return code & 63U; }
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
template <class I>
K1B_INLINE U256 rounded_quotient(const Scalar<I>& k, const Uint<6>& fraction) {
  U256 scaled = I::product(k.bits, fraction).template slice<8, 8>();
  I::add_to(scaled, U256{0x80000000U});
  return scaled.slice<1, 8>();
}

// The remainder of k on division by A - B*w, the prime above n that acts on points as zero.
template <class I>
K1B_INLINE Split split(const Scalar<I>& k) {
  constexpr Uint<4> kA = from_hex<4>("3086d221a7d46bcde86c90e49284eb15");
  constexpr Uint<4> kB = from_hex<4>("e4437ed6010e88286f547fa90abfe4c3");
  constexpr Uint<5> kSum = from_hex<5>("114ca50f7a8e2f3f657c1108d9d44cfd8");  // A + B
  constexpr Uint<6> kSumOverN = from_hex<6>("114ca50f7a8e2f3f657c1108d9d44cfd95fbc92c1");
  constexpr Uint<6> kBOverN = from_hex<6>("e4437ed6010e88286f547fa90abfe4c4221208ad");
  const U256 q1 = rounded_quotient(k, kSumOverN);
  const U256 q2 = rounded_quotient(k, kBOverN);

  U256 a = k.bits;
  I::subtract_from(a, I::product(q1, kA).template slice<0, 8>());
  I::subtract_from(a, I::product(q2, kB).template slice<0, 8>());
  U256 b = I::product(q1, kB).template slice<0, 8>();
  I::subtract_from(b, I::product(q2, kSum).template slice<0, 8>());
  K1B_BOUND(a.word[4] + 2 < 4);
  K1B_BOUND(b.word[4] + 2 < 4);
  return {a.slice<0, 5>(), b.slice<0, 5>()};
}

// Writes digits with sum(digits[i] * 8^i) = k (mod n). It takes four at a time, since a warp stores
// its bytes no faster than its words. Each waits for the one before, so a CPU lets rows take turns.
class Recoder {
 public:
  Recoder() = default;

  template <class I>
  K1B_INLINE explicit Recoder(const Scalar<I>& k)
      : rest_(split(k)), carry_a_(0), carry_b_(0), codes_(0) {}

  // Call it for first = 0, 4, 8 and so on, below kDigitCount.
  K1B_ALWAYS_INLINE void write_four(int first, Digits& digits) {
    static constexpr DigitTable kTable = DigitTable::build();
    uint32_t codes = 0;
    carry_a_ += static_cast<int32_t>(rest_.a.word[0] & 0xfff);
    carry_b_ += static_cast<int32_t>(rest_.b.word[0] & 0xfff);
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const DigitTable::Entry entry = kTable.of[carry_a_ & 7][carry_b_ & 7];
      codes |= uint32_t{entry.digit.code} << 8 * i;
      carry_a_ = (carry_a_ - entry.value.a) >> 3;
      carry_b_ = (carry_b_ - entry.value.b) >> 3;
    }
    std::memcpy(__builtin_assume_aligned(reinterpret_cast<uint8_t*>(&digits) + first, 4), &codes,
                4);
    codes_ ^= codes;
    rest_ = {shift_right(rest_.a, 12), shift_right(rest_.b, 12)};
  }

  K1B_INLINE void finish(Digits& digits) const {
    // Nothing is left over: a 44th digit is zero, and the carries cancel the 28 sign bits that
    // remain.
    K1B_BOUND(digits.parity == 0);
    K1B_BOUND((rest_.a.word[0] + static_cast<uint32_t>(carry_a_)) << 4 == 0);
    K1B_BOUND((rest_.b.word[0] + static_cast<uint32_t>(carry_b_)) << 4 == 0);
    digits.parity = (Seal() << codes_).byte();
  }

 private:
  Split rest_;
  int32_t carry_a_, carry_b_;
  uint32_t codes_;  // The XOR of those so far.
};

template <class I>
K1B_INLINE void recode(const Scalar<I>& k, Digits& digits) {
  Recoder recoder(k);
  K1B_NO_UNROLL
  for (int first = 0; first < kDigitCount; first += 4) recoder.write_four(first, digits);
  recoder.finish(digits);
}

}  // namespace k1b::inline K1B_TARGET
