#include "lib/ethereum/hasher.h"

#include <algorithm>
#include <cstring>

#include "cuda/hash/keccak.h"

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

size_t size_of(const Payload& payload) {
  return payload.head.bytes().size() + payload.body.size() + payload.tail.bytes().size();
}

// The padded payload's block at `offset`. It is put together in `scratch` only if it has to be.
const uint8_t* block_at(const Payload& payload, size_t offset, uint8_t (&scratch)[kKeccakRate]) {
  const size_t head = payload.head.bytes().size();
  if (offset >= head && offset + kKeccakRate <= head + payload.body.size()) {
    return &payload.body[offset - head];
  }
  // In pieces, since one memset of this size becomes a slow string instruction.
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < kKeccakRate; i += 8) std::memset(scratch + i, 0, 8);
  size_t filled = 0;
  for (const Bytes part : {payload.head.bytes(), payload.body, payload.tail.bytes()}) {
    const size_t skipped = std::min(offset, part.size());
    const size_t count = std::min(part.size() - skipped, kKeccakRate - filled);
    std::copy_n(part.data() + skipped, count, scratch + filled);
    offset -= skipped;
    filled += count;
  }
  if (filled < kKeccakRate) {
    scratch[filled] = kKeccakPadStart;
    scratch[kKeccakRate - 1] |= kKeccakPadEnd;
  }
  return scratch;
}

}  // namespace

size_t Hasher::best_width() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 8;
  if (__builtin_cpu_supports("avx2")) return 4;
#endif
  return 1;
}

void Hasher::add(const Payload& payload, void* digest) {
  while (busy_ == width_) step();
  size_t lane = 0;
  while (lanes_[lane].digest != nullptr) ++lane;
  lanes_[lane] = {payload, 0, digest};
  ++busy_;
}

void Hasher::finish() {
  while (busy_ > 0) step();
}

void Hasher::load_block(size_t lane) {
  uint8_t scratch[kKeccakRate];
  const uint8_t* block = block_at(lanes_[lane].payload, lanes_[lane].absorbed, scratch);
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < kKeccakRate / 8; ++i)
    std::memcpy(&sponges_.block[i][lane], block + 8 * i, 8);
  sponges_.keep[lane] = lanes_[lane].absorbed == 0 ? 0 : UINT64_MAX;
  lanes_[lane].absorbed += kKeccakRate;
}

// Takes one block of each payload.
void Hasher::step() {
  for (size_t lane = 0; lane < width_; ++lane) {
    if (lanes_[lane].digest != nullptr) load_block(lane);
  }
  absorb(sponges_, width_);
  for (size_t index = 0; index < width_; ++index) {
    Lane& lane = lanes_[index];
    if (lane.digest == nullptr || lane.absorbed <= size_of(lane.payload)) continue;
    for (size_t i = 0; i < 4; ++i) {
      std::memcpy(static_cast<uint8_t*>(lane.digest) + 8 * i, &sponges_.state[i][index], 8);
    }
    lane.digest = nullptr;
    --busy_;
  }
}

}  // namespace k1b::ethereum
