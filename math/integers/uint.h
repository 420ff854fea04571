// Unsigned integers of a fixed number of 32-bit words.
//
// Carries and products are an engine's own. Code that needs them takes a class I with these:
//
//   I::add_to(r, a)         r += a, for 8 or 16 words. Returns the carry, 0 or 1.
//   I::subtract_from(r, a)  r -= a, for the same. Returns the borrow as a mask: 0 or all ones.
//   I::product(a, b)        The U512 of a U256 times up to 8 words.
#pragma once

#include <bit>
#include <cstring>

#include "math/portable.h"

namespace k1b::inline K1B_TARGET {

// Least significant word first. Aligned, where the size allows, for 16-byte loads.
template <int N>
struct alignas(N % 4 == 0 ? 16 : 4) Uint {
  uint32_t word[N];

  // Words [First, First + Count), with zeros past the top.
  template <int First, int Count>
  K1B_INLINE constexpr Uint<Count> slice() const {
    constexpr int kPresent = N - First < Count ? N - First : Count;
    Uint<Count> part{};
    K1B_UNROLL
    for (int i = 0; i < kPresent; ++i) part.word[i] = word[First + i];
    return part;
  }

  // Words 2i and 2i + 1, with zeros past the top.
  K1B_INLINE constexpr uint64_t pair(int i) const {
    return word[2 * i] | (2 * i + 1 < N ? uint64_t{word[2 * i + 1]} << 32 : 0);
  }

  K1B_INLINE void set_pair(int i, uint64_t both) { std::memcpy(&word[2 * i], &both, sizeof both); }

  K1B_INLINE constexpr bool is_odd() const { return (word[0] & 1) != 0; }

  K1B_INLINE constexpr bool is_zero() const { return *this == Uint{}; }

  friend K1B_INLINE constexpr bool operator==(const Uint& a, const Uint& b) {
    uint32_t difference = 0;
    K1B_UNROLL
    for (int i = 0; i < N; ++i) difference |= a.word[i] ^ b.word[i];
    return difference == 0;
  }
};

using U256 = Uint<8>;
using U512 = Uint<16>;

// A constant, from its hexadecimal digits.
template <int N = 8, int Size>
K1B_INLINE consteval Uint<N> from_hex(const char (&digits)[Size]) {
  Uint<N> value{};
  for (int i = 0; i < Size - 1; ++i) {
    const char digit = digits[Size - 2 - i];
    value.word[i / 8] |= static_cast<uint32_t>(digit % 16 + digit / 64 * 9) << (i % 8 * 4);
  }
  return value;
}

K1B_INLINE constexpr bool operator<(const U256& a, const U256& b) {
  bool less = false;
  K1B_ALWAYS_UNROLL
  for (int i = 0; i < 4; ++i) less = a.pair(i) == b.pair(i) ? less : a.pair(i) < b.pair(i);
  return less;
}

// a mod m. Needs a < 2m.
template <class I>
K1B_INLINE U256 reduce_once(const U256& a, const U256& m) {
  U256 difference = a;
  return I::subtract_from(difference, m) != 0 ? a : difference;
}

// (top * 2^(32N) + a) >> bits, cut to N words. Needs 0 < bits < 32.
template <int N>
K1B_INLINE Uint<N> shift_right(Uint<N> a, uint32_t bits, uint32_t top = 0) {
  K1B_BOUND(bits - 1 < 31);
  K1B_UNROLL
  for (int i = 0; i < N; ++i) {
    const uint32_t above = i + 1 < N ? a.word[i + 1] : top;
    a.word[i] = (a.word[i] >> bits) | (above << (32 - bits));
  }
  return a;
}

K1B_INLINE constexpr uint32_t swap_bytes(uint32_t w) {
  return (w << 24) | ((w & 0xff00) << 8) | ((w >> 8) & 0xff00) | (w >> 24);
}

// 32 big-endian bytes as they lie in memory: the form of every key, digest and signature half.
struct alignas(16) Bytes32 {
  static_assert(std::endian::native == std::endian::little);
  uint32_t raw[8];

  static K1B_INLINE Bytes32 from(const U256& value) {
    Bytes32 bytes;
    K1B_UNROLL
    for (int i = 0; i < 8; ++i) bytes.raw[7 - i] = swap_bytes(value.word[i]);
    return bytes;
  }

  K1B_INLINE U256 value() const {
    const Bytes32 loaded = *this;  // In two wide loads.
    U256 value;
    K1B_UNROLL
    for (int i = 0; i < 8; ++i) value.word[i] = swap_bytes(loaded.raw[7 - i]);
    return value;
  }
};

}  // namespace k1b::inline K1B_TARGET
