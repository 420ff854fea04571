// SHA-256 (FIPS 180-4), as far as BIP-340's challenge and BIP-341's tweak need it.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

// 16 big-endian words. A Word is a uint32_t, or a vector with one for each of several hashes.
template <class Word>
struct Sha256Block {
  Word word[16];
};

template <class Word>
struct Sha256 {
  Word h[8];

  static K1B_ALWAYS_INLINE Word rotate(const Word& x, int bits) {
    return x >> bits | x << (32 - bits);
  }

  K1B_INLINE void compress(Sha256Block<Word> block) {
    static constexpr uint32_t kRound[64] = {
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
        0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
        0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
        0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
        0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
        0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
        0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
        0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
        0xc67178f2};
    Word* w = block.word;
    Sha256 v = *this;
    K1B_UNROLL
    for (int first = 0; first < 64; first += 16) {
      K1B_ALWAYS_UNROLL
      for (int t = 0; t < 16; ++t) {
        if (first > 0) {
          const Word x = w[(t + 1) % 16];
          const Word y = w[(t + 14) % 16];
          w[t] += (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[(t + 9) % 16] +
                  (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
        }
        const Word a = v.h[0];
        const Word e = v.h[4];
        const Word t1 = v.h[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                        ((e & v.h[5]) ^ (~e & v.h[6])) + kRound[first + t] + w[t];
        const Word t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) +
                        ((a & v.h[1]) ^ (a & v.h[2]) ^ (v.h[1] & v.h[2]));
        v = {{t1 + t2, a, v.h[1], v.h[2], v.h[3] + t1, e, v.h[5], v.h[6]}};
      }
    }
    K1B_UNROLL
    for (int i = 0; i < 8; ++i) h[i] += v.h[i];
  }
};

// The block at `offset` of a padded message of `size` bytes, without the length at the very end.
K1B_ALWAYS_INLINE Sha256Block<uint32_t> message_block(const uint8_t* message, uint32_t size,
                                                      uint32_t offset) {
  Sha256Block<uint32_t> block;
  K1B_UNROLL
  for (uint32_t i = 0; i < 16; ++i) {
    uint32_t word = 0;
    K1B_ALWAYS_UNROLL
    for (uint32_t byte = 0; byte < 4; ++byte) {
      const uint32_t at = offset + 4 * i + byte;
      const uint32_t padding = at == size ? 0x80 : 0;
      word |= (at < size ? message[at] : padding) << (24 - 8 * byte);
    }
    block.word[i] = word;
  }
  return block;
}

// The block that holds these two, one after the other.
K1B_INLINE Sha256Block<uint32_t> block_of(const Bytes32& first, const Bytes32& second) {
  const U256 values[2] = {first.value(), second.value()};
  Sha256Block<uint32_t> block;
  K1B_UNROLL
  for (int i = 0; i < 16; ++i) block.word[i] = values[i / 8].word[7 - i % 8];
  return block;
}

// BIP-340's hash of r || key || message under the tag "BIP0340/challenge", from block_of(r, key)
// and the message's block_at(offset).
template <class Word, class BlockAt>
K1B_INLINE Sha256<Word> challenge_hash(Sha256Block<Word> block, uint32_t size, BlockAt block_at) {
  // The state after the first block, which is SHA256(tag) twice.
  constexpr uint32_t kTagged[8] = {0x9cecba11, 0x23925381, 0x11679112, 0xd1627e0f,
                                   0x97c87550, 0x003cc765, 0x90f61164, 0x33e9b66a};
  Sha256<Word> state;
  K1B_UNROLL
  for (int i = 0; i < 8; ++i) state.h[i] = Word{} + kTagged[i];
  const uint32_t last_offset = (size + 8) / 64 * 64;
  K1B_NO_UNROLL
  for (uint32_t offset = 0;; offset += 64) {
    state.compress(block);
    if (offset > last_offset) break;
    block = block_at(offset);
    if (offset == last_offset) block.word[15] = Word{} + 8 * (128 + size);
  }
  return state;
}

// A hash as an integer.
K1B_INLINE U256 value_of(const Sha256<uint32_t>& state) {
  U256 hash;
  K1B_UNROLL
  for (int i = 0; i < 8; ++i) hash.word[i] = state.h[7 - i];
  return hash;
}

K1B_INLINE U256 challenge_hash(const Bytes32& r, const Bytes32& key, const uint8_t* message,
                               uint32_t size) {
  return value_of(challenge_hash(block_of(r, key), size, [&](uint32_t offset) K1B_INLINE_LAMBDA {
    return message_block(message, size, offset);
  }));
}

// BIP-341's hash of key || merkle_root under the tag "TapTweak".
K1B_INLINE U256 tap_tweak_hash(const Bytes32& key, const Bytes32& merkle_root) {
  // The state after the first block, as above.
  Sha256<uint32_t> state = {{0xd129a2f3, 0x701c655d, 0x6583b6c3, 0xb9419727, 0x95f4e232, 0x94fd54f4,
                             0xa2ae8d85, 0x47ca590b}};
  state.compress(block_of(key, merkle_root));
  Sha256Block<uint32_t> padding = {{0x80000000}};
  padding.word[15] = 8 * 128;
  state.compress(padding);
  return value_of(state);
}

}  // namespace k1b::inline K1B_TARGET
