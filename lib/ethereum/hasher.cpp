#include "lib/ethereum/hasher.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lib/base/streaming.h"
#include "math/hash/keccak.h"

namespace k1b::ethereum {
namespace {

using Sponges = Hasher::Sponges;

// Absorbs a block into as many of the sponges as a Word has lanes.
template <class Word>
[[gnu::always_inline]] inline void absorb_as(Sponges& sponges) {
  Word keep;
  Word words[25];
  std::memcpy(&keep, sponges.keep, sizeof keep);
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < 25; ++i) {
    Word word;
    Word block = {};
    std::memcpy(&word, sponges.state[i], sizeof word);
    if (i < kKeccakRate / 8) std::memcpy(&block, sponges.block[i], sizeof block);
    words[i] = (word & keep) ^ block;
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
[[gnu::target("avx512f")]] void absorb_eight(Sponges& sponges) { absorb_as<Eight>(sponges); }
#endif

void absorb(Sponges& sponges, [[maybe_unused]] size_t width) {
#ifdef __x86_64__
  if (width == 8) return absorb_eight(sponges);
  if (width == 4) return absorb_four(sponges);
#endif
  absorb_as<uint64_t>(sponges);
}

// A block, and room for what is written past its end.
using Scratch = std::array<uint8_t, kKeccakRate + 24>;

// Takes a block that is not all body off `rest`. Returns whether that was the last.
bool assemble(Payload& rest, Scratch& block) {
  static constexpr Scratch kZeros = {};
  std::memcpy(block.data(), kZeros.data(), block.size());
  rest.head.copy_to(block.data());
  size_t filled = std::exchange(rest.head, {}).bytes().size();
  const size_t count = std::min(rest.body.size(), kKeccakRate - filled);
  std::copy_n(rest.body.data(), count, &block[filled]);
  rest.body = rest.body.subspan(count);
  filled += count;
  if (filled == kKeccakRate) return false;

  rest.tail.copy_to(&block[filled]);
  filled += rest.tail.bytes().size();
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

size_t Hasher::best_width([[maybe_unused]] k1b_engine most) {
#ifdef __x86_64__
  if (most == K1B_ENGINE_LIBSECP256K1) return 1;
  if (most != K1B_ENGINE_AVX2 && __builtin_cpu_supports("avx512f")) return 8;
  if (__builtin_cpu_supports("avx2")) return 4;
#endif
  return 1;
}

void Hasher::add(const Payload& payload, void* digest) {
  while (busy_ == width_) step();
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
  Scratch scratch;
  const uint8_t* block = lane.rest.body.data();
  if (!lane.is_first && lane.rest.body.size() >= kKeccakRate) {
    lane.rest.body = lane.rest.body.subspan(kKeccakRate);
    for (size_t line = 8; line < 11; ++line) prefetch_item(block, 64, line);  // Four blocks on.
  } else {
    lane.is_last = assemble(lane.rest, scratch);
    block = scratch.data();
  }
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < kKeccakRate / 8; ++i)
    std::memcpy(&sponges_.block[i][index], block + 8 * i, 8);
  sponges_.keep[index] = std::exchange(lane.is_first, false) ? 0 : UINT64_MAX;
}

// Takes one block of each payload.
void Hasher::step() {
  for (size_t lane = 0; lane < width_; ++lane) {
    if (lanes_[lane].digest != nullptr) load_block(lane);
  }
  absorb(sponges_, width_);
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
