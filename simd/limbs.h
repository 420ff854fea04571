// Integers in every lane, as Count limbs of Bits bits, least significant first. A limb may hold
// more bits than that, until it has been carried. Words is a vector of 64-bit words.
#pragma once

#include "math/field.h"

namespace k1b::inline K1B_TARGET {

template <int Bits, int Count>
struct Radix {
  static constexpr uint64_t kMask = (uint64_t{1} << Bits) - 1;

  // How many bits of the top limb are below 2^256.
  static constexpr int kTopBits = 256 - Bits * (Count - 1);

  // 2^256 mod p
  static constexpr uint64_t kWrap = (uint64_t{1} << 32) + kFold;

  // Limb i of 4 words.
  template <class Word>
  static K1B_ALWAYS_INLINE constexpr Word limb_of(const Word (&words)[4], int i) {
    const int word = Bits * i / 64;
    const int shift = Bits * i % 64;
    if (shift + Bits <= 64 || word == 3) return words[word] >> shift & kMask;
    return (words[word] >> shift | words[word + 1] << (64 - shift)) & kMask;
  }

  static K1B_ALWAYS_INLINE constexpr uint64_t limb_of(const U256& a, int i) {
    return limb_of<uint64_t>({a.pair(0), a.pair(1), a.pair(2), a.pair(3)}, i);
  }

  // The representative below p, as 4 words. Needs limbs below 2^56.
  template <class Words>
  static K1B_ALWAYS_INLINE void to_canonical(Words (&limb)[Count], Words (&words)[4]) {
    // Taking off p for each 2^256 of the top limb leaves less than 2p.
    const Words multiples = limb[Count - 1] >> kTopBits;
    limb[Count - 1] = limb[Count - 1] & (kMask >> (Bits - kTopBits));
    limb[0] = limb[0] + multiples * kWrap;

    // That is p or more exactly if adding 2^256 - p reaches 2^256.
    Words sum = limb[0] + kWrap;
    K1B_ALWAYS_UNROLL
    for (int i = 1; i < Count; ++i) sum = limb[i] + (sum >> Bits);
    const Words too_large = sum >> kTopBits;
    limb[0] = limb[0] + too_large * kWrap;
    K1B_ALWAYS_UNROLL
    for (int i = 1; i < Count; ++i) {
      limb[i] = limb[i] + (limb[i - 1] >> Bits);
      limb[i - 1] = limb[i - 1] & kMask;
    }

    // The shift that places the top limb drops that 2^256.
    K1B_ALWAYS_UNROLL
    for (int word = 0; word < 4; ++word) {
      const int first = 64 * word / Bits;
      words[word] = limb[first] >> (64 * word - Bits * first);
      K1B_ALWAYS_UNROLL
      for (int i = 1; i < Count; ++i) {
        const int shift = Bits * i - 64 * word;
        if (shift > 0 && shift < 64) words[word] = words[word] | limb[i] << shift;
      }
    }
  }
};

}  // namespace k1b::inline K1B_TARGET
