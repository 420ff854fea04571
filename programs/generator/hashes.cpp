#include "programs/generator/hashes.h"

#include <openssl/sha.h>

#include <bit>
#include <cstring>
#include <utility>

namespace k1b::vectors {
namespace {

Hash sha256(const client::Bytes& message) {
  Hash hash;
  SHA256(message.data(), message.size(), hash.data());
  return hash;
}

// FIPS 202, section 3.2, with the offsets and round constants derived as it derives them.
void permute(uint64_t (&a)[5][5]) {
  uint32_t lfsr = 1;
  for (int round = 0; round < 24; ++round) {
    uint64_t parity[5] = {};
    for (int i = 0; i < 25; ++i) parity[i % 5] ^= a[i / 5][i % 5];
    for (int i = 0; i < 25; ++i) {
      a[i / 5][i % 5] ^= parity[(i + 4) % 5] ^ std::rotl(parity[(i + 1) % 5], 1);
    }
    uint64_t moving = a[0][1];
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
      x = std::exchange(y, (2 * x + 3 * y) % 5);
      moving = std::exchange(a[y][x], std::rotl(moving, (t + 1) * (t + 2) / 2));
    }
    for (auto& row : a) {
      const std::array before = std::to_array(row);
      for (size_t x = 0; x < 5; ++x) row[x] ^= ~before[(x + 1) % 5] & before[(x + 2) % 5];
    }
    for (int j = 0; j < 7; ++j) {
      a[0][0] ^= uint64_t{lfsr & 1} << ((1 << j) - 1);
      lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
    }
  }
}

}  // namespace

Hash challenge(std::span<const uint8_t> r, std::span<const uint8_t> key,
               std::span<const uint8_t> message) {
  constexpr std::string_view kTag = "BIP0340/challenge";
  const Hash tag = sha256({kTag.begin(), kTag.end()});
  client::Bytes input;
  for (const auto part : std::array<std::span<const uint8_t>, 5>{tag, tag, r, key, message}) {
    input.insert(input.end(), part.begin(), part.end());
  }
  return sha256(input);
}

Hash keccak(std::span<const uint8_t> message, uint8_t suffix) {
  constexpr size_t kRate = 136;
  client::Bytes padded(message.begin(), message.end());
  padded.push_back(suffix);
  padded.resize((padded.size() + kRate - 1) / kRate * kRate);
  padded.back() |= 0x80;
  uint64_t state[5][5] = {};
  for (size_t i = 0; i < padded.size(); ++i) {
    state[i % kRate / 40][i % kRate / 8 % 5] ^= uint64_t{padded[i]} << (i % 8 * 8);
    if ((i + 1) % kRate == 0) permute(state);
  }
  Hash hash;
  std::memcpy(hash.data(), state, hash.size());
  return hash;
}

}  // namespace k1b::vectors
