// The permutation of FIPS 202, and Keccak-256 for Ethereum's transactions and addresses.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

// Keccak-256's block, and its padding, which is not SHA-3's.
constexpr uint32_t kKeccakRate = 136;
constexpr uint8_t kKeccakPadStart = 0x01;
constexpr uint8_t kKeccakPadEnd = 0x80;

template <class Word>
K1B_ALWAYS_INLINE void rotate_left(Word& word, int bits) {
  word = word << bits | word >> ((64 - bits) % 64);
}

// Keccak-f[1600]. Word (x, y) is a[x + 5*y]. A Word is uint64_t, or on the host a vector of them,
// for as many states at once.
template <class Word>
K1B_ALWAYS_INLINE void keccak_permute(Word (&a)[25]) {
  static constexpr uint64_t kIota[24] = {
      0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
      0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
      0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
      0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
      0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
      0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
  constexpr int kRho[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                            25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  K1B_NO_UNROLL
  for (const uint64_t iota : kIota) {
    Word column[5];
    Word rotated[5];
    K1B_ALWAYS_UNROLL
    for (int x = 0; x < 5; ++x) {
      rotated[x] = column[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
      rotate_left(rotated[x], 1);
    }
    Word b[5][5];  // [y][x], after theta, rho and pi.
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 25; ++i) {
      const int x = i % 5;
      const int y = i / 5;
      Word& moved = b[(2 * x + 3 * y) % 5][y];
      moved = a[i] ^ column[(x + 4) % 5] ^ rotated[(x + 1) % 5];
      rotate_left(moved, kRho[i]);
    }
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 25; ++i) {
      const Word* row = b[i / 5];
      a[i] = row[i % 5] ^ (~row[(i + 1) % 5] & row[(i + 2) % 5]);
    }
    a[0] ^= iota;
  }
}

// Eight bytes of a message, from `skew` bytes into an aligned word. The message has `left` bytes
// from there, and then the start of its padding.
K1B_INLINE uint64_t padded_word(const uint64_t* aligned, int skew, int left) {
  if (left < 0) return 0;
  uint64_t word = left > 0 ? aligned[0] >> (8 * skew) : 0;
  if (skew > 0 && left > 8 - skew) word |= aligned[1] << (64 - 8 * skew);
  if (left >= 8) return word;
  const uint64_t end = uint64_t{1} << (8 * left);
  return (word & (end - 1)) | end * kKeccakPadStart;
}

// Keccak-256. It reads the whole of each aligned word that has part of the message.
K1B_INLINE Bytes32 keccak256(const uint8_t* message, int size) {
  constexpr int kRate = kKeccakRate;
  const auto skew = static_cast<int>(reinterpret_cast<uintptr_t>(message) % 8);
  const auto* words = reinterpret_cast<const uint64_t*>(message - skew);
  uint64_t state[25] = {};
  K1B_NO_UNROLL
  for (int left = size; left >= 0; left -= kRate, words += kRate / 8) {
    K1B_UNROLL
    for (int i = 0; i < kRate / 8; ++i) state[i] ^= padded_word(words + i, skew, left - 8 * i);
    if (left < kRate) state[kRate / 8 - 1] ^= uint64_t{kKeccakPadEnd} << 56;
    keccak_permute(state);
  }
  Bytes32 digest;
  K1B_UNROLL
  for (int i = 0; i < 8; ++i) digest.raw[i] = static_cast<uint32_t>(state[i / 2] >> (i % 2 * 32));
  return digest;
}

// 20 bytes as they lie in memory.
struct Address {
  uint32_t raw[5];

  // The last 20 bytes of a digest, from its words.
  static K1B_INLINE Address of_digest(uint64_t second, uint64_t third, uint64_t fourth) {
    return {{static_cast<uint32_t>(second >> 32), static_cast<uint32_t>(third),
             static_cast<uint32_t>(third >> 32), static_cast<uint32_t>(fourth),
             static_cast<uint32_t>(fourth >> 32)}};
  }
};

// Keccak-256 of a key's 64 bytes, in the first 8 words of a state that is otherwise zero. Leaves
// the digest in the first 4.
template <class Word>
K1B_ALWAYS_INLINE void hash_key(Word (&state)[25]) {
  state[8] ^= kKeccakPadStart;
  state[kKeccakRate / 8 - 1] ^= uint64_t{kKeccakPadEnd} << 56;
  keccak_permute(state);
}

// The last 20 bytes of Keccak-256(x || y).
K1B_INLINE Address ethereum_address(const Bytes32& x, const Bytes32& y) {
  uint64_t state[25] = {};
  K1B_UNROLL
  for (int i = 0; i < 8; ++i) {
    state[i / 2] |= uint64_t{x.raw[i]} << (i % 2 * 32);
    state[4 + i / 2] |= uint64_t{y.raw[i]} << (i % 2 * 32);
  }
  hash_key(state);
  return Address::of_digest(state[1], state[2], state[3]);
}

}  // namespace k1b::inline K1B_TARGET
