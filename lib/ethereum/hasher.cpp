#include "lib/ethereum/hasher.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "cpu/compilers.h"
#include "cpu/features.h"
#include "lib/base/engines.h"
#include "lib/base/streaming.h"

namespace k1b::ethereum {
namespace {

using Sponges = Hasher::Sponges;

constexpr Hasher::Scratch kZeros = {};

// Turns N vectors of N words about their diagonal, by log N perfect shuffles.
template <class Word, size_t N, size_t... I>
[[gnu::always_inline]] inline void transpose(Word (&rows)[N], std::index_sequence<I...> /*all*/) {
  if constexpr (N > 1) {
    K1B_ALWAYS_UNROLL
    for (size_t round = 1; round < N; round *= 2) {
      const Word from[N] = {rows[I]...};
      K1B_ALWAYS_UNROLL
      for (size_t i = 0; i < N / 2; ++i) {
        rows[2 * i] = __builtin_shufflevector(from[i], from[i + N / 2], (I / 2 + I % 2 * N)...);
        rows[2 * i + 1] =
            __builtin_shufflevector(from[i], from[i + N / 2], (N / 2 + I / 2 + I % 2 * N)...);
      }
    }
  }
}

// Absorbs a block into as many of the sponges as a Word has lanes.
template <class Word>
[[gnu::always_inline]] inline void absorb_as(Sponges& sponges) {
  constexpr size_t kLanes = sizeof(Word) / 8;
  constexpr size_t kWords = kKeccakRate / 8;
  Word keep;
  Word words[25];
  std::memcpy(&keep, sponges.keep, sizeof keep);
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < 25; ++i) {
    Word word;
    std::memcpy(&word, sponges.state[i], sizeof word);
    words[i] = word & keep;
  }
  K1B_ALWAYS_UNROLL
  for (size_t first = 0; first < kWords; first += kLanes) {
    const size_t start = std::min(first, kWords - kLanes);  // The last overlaps the one before.
    Word part[kLanes];
    K1B_ALWAYS_UNROLL
    for (size_t lane = 0; lane < kLanes; ++lane) {
      Word word;
      std::memcpy(&word, sponges.block[lane] + 8 * start, sizeof word);
      part[lane] = word;
    }
    transpose(part, std::make_index_sequence<kLanes>());
    K1B_ALWAYS_UNROLL
    for (size_t i = first; i < start + kLanes; ++i) words[i] ^= part[i - start];
  }
  keccak_permute(words);
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < 25; ++i) {
    const Word word = words[i];
    std::memcpy(sponges.state[i], &word, sizeof word);
  }
}

#ifdef __x86_64__
using Four [[gnu::vector_size(32)]] = uint64_t;
using Eight [[gnu::vector_size(64)]] = uint64_t;

[[gnu::target("avx2")]] void absorb_four(Sponges& sponges) { absorb_as<Four>(sponges); }
[[gnu::target(K1B_AVX512)]] void absorb_eight(Sponges& sponges) { absorb_as<Eight>(sponges); }

// Intel's cores have more ports for these than for whole vectors.
[[gnu::target("avx512vl")]] void absorb_four_of_eight(Sponges& sponges) {
  absorb_as<Four>(sponges);
}
#endif

// At least the first `lanes` of them.
void absorb(Sponges& sponges, [[maybe_unused]] size_t width, [[maybe_unused]] size_t lanes) {
#ifdef __x86_64__
  if (width == 8) return lanes > 4 ? absorb_eight(sponges) : absorb_four_of_eight(sponges);
  if (width == 4) return absorb_four(sponges);
#endif
  absorb_as<uint64_t>(sponges);
}

// Takes a block that is not all body off `rest`. Returns whether that was the last.
bool assemble(Payload& rest, Hasher::Scratch& block) {
  block = kZeros;
  std::memcpy(block.data(), rest.head.data, sizeof rest.head.data);
  size_t filled = std::exchange(rest.head, {}).size;
  const size_t count = std::min(rest.body.size, kKeccakRate - filled);
  std::copy_n(rest.body.data, count, &block[filled]);
  rest.body = after(rest.body, count);
  filled += count;
  if (filled == kKeccakRate) return false;

  std::memcpy(&block[filled], rest.tail.data, sizeof rest.tail.data);
  filled += rest.tail.size;
  if (filled < kKeccakRate) {
    block[filled] = kKeccakPadStart;
    block[kKeccakRate - 1] |= kKeccakPadEnd;
    return true;
  }
  rest.tail = {};
  for (size_t i = kKeccakRate; i < filled; ++i) rest.tail.put_byte(block[i]);
  return false;
}

}  // namespace

size_t Hasher::best_width(k1b_engine most) {
  if (allows(most, K1B_ENGINE_IFMA) && cpu::features().avx512) return 8;
  return allows(most, K1B_ENGINE_AVX2) && cpu::features().avx2 ? 4 : 1;
}

bool Hasher::passes_self_test(size_t width) {
  // Payload i is the 300 bytes i, i + 1 and so on. This is the digest of their twelve digests.
  constexpr U256 kExpected =
      from_hex("df2c61f1030946c5de35281f4e3a2bf0a4b95012934f8cc8dcd9e8f86547694f");
  std::array<uint8_t, 312> bytes{};
  std::iota(bytes.begin(), bytes.end(), uint8_t{0});
  std::array<Bytes32, 12> digests{};
  Hasher hasher(width);
  for (size_t i = 0; i < digests.size(); ++i) {
    hasher.add({{}, {&bytes.at(i), 300}, {}}, &digests.at(i));
    if (i + 1 == kMaxWidth) hasher.finish();
  }
  hasher.finish();
  Bytes32 found = {};
  hasher.add({{}, {reinterpret_cast<const uint8_t*>(&digests), sizeof digests}, {}}, &found);
  hasher.finish();
  return found.value() == kExpected;
}

void Hasher::make_room() {
  while (busy_ == width_) step();
}

void Hasher::add(const Payload& payload, void* digest) {
  make_room();
  size_t lane = 0;
  while (lanes_[lane].digest != nullptr) ++lane;
  lanes_[lane] = {payload, true, false, digest};
  ++busy_;
}

void Hasher::finish() {
  while (busy_ > 0) step();
}

void Hasher::load_block(size_t index) {
  Lane& lane = lanes_[index];
  const uint8_t*& block = sponges_.block[index];
  if (lane.digest == nullptr) {
    block = kZeros.data();
  } else if (!lane.is_first && lane.rest.body.size >= kKeccakRate) {
    block = std::exchange(lane.rest.body, after(lane.rest.body, kKeccakRate)).data;
    for (size_t line = 8; line < 11; ++line) prefetch_item(block, 64, line);  // Four blocks on.
  } else {
    lane.is_last = assemble(lane.rest, scratch_[index]);
    block = scratch_[index].data();
  }
  sponges_.keep[index] = std::exchange(lane.is_first, false) ? 0 : UINT64_MAX;
}

// Takes one block of each payload.
void Hasher::step() {
  for (size_t lane = 0; lane < width_; ++lane) load_block(lane);
  size_t lanes = width_;
  while (lanes_[lanes - 1].digest == nullptr) --lanes;
  absorb(sponges_, width_, lanes);
  K1B_LIVE(sponges_.state);
  for (size_t index = 0; index < width_; ++index) {
    Lane& lane = lanes_[index];
    if (lane.digest == nullptr || !lane.is_last) continue;
    for (size_t i = 0; i < 4; ++i) {
      std::memcpy(static_cast<uint8_t*>(lane.digest) + 8 * i, &sponges_.state[i][index], 8);
    }
    lane.digest = nullptr;
    --busy_;
  }
}

}  // namespace k1b::ethereum
