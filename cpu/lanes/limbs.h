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

  // Leaves the representative below a modulus m that is just under 2^256, of a number that is at
  // most a few thousand times m. add_complements(limbs, count) adds count * (2^256 - m).
  template <class Words, class AddComplements>
  static K1B_ALWAYS_INLINE void reduce(Words (&limb)[Count], AddComplements add_complements) {
    constexpr uint64_t kTopMask = kMask >> (Bits - kTopBits);
    Words& top = limb[Count - 1];

    // Taking off m for each 2^256 of the top limb leaves less than 2m.
    const Words multiples = top >> kTopBits;
    top = top & kTopMask;
    add_complements(limb, multiples);

    // That is m or more exactly if adding 2^256 - m reaches 2^256.
    Words sum[Count];
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < Count; ++i) sum[i] = limb[i];
    add_complements(sum, Words{} + 1);
    carry(sum, 0, Count - 1);
    add_complements(limb, sum[Count - 1] >> kTopBits);
    carry(limb, 0, Count - 1);
    top = top & kTopMask;
  }

  // The representative below p, as 4 words. Needs limbs below 2^56.
  template <class Words>
  static K1B_ALWAYS_INLINE void to_canonical(Words (&limb)[Count], Words (&words)[4]) {
    reduce(limb, [](Words* sum, const Words& count)
                     K1B_INLINE_LAMBDA { sum[0] = sum[0] + count * kWrap; });
    to_words(limb, words);
  }

  // Cuts limbs [first, last) to size. Limb `last` takes what is left.
  template <class Words>
  static K1B_ALWAYS_INLINE void carry(Words* limb, int first, int last) {
    K1B_ALWAYS_UNROLL
    for (int i = first; i < last; ++i) {
      limb[i + 1] = limb[i + 1] + (limb[i] >> Bits);
      limb[i] = limb[i] & kMask;
    }
  }

  // Needs limbs that have been carried, and a number below 2^256.
  template <class Words>
  static K1B_ALWAYS_INLINE void to_words(const Words (&limb)[Count], Words (&words)[4]) {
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
