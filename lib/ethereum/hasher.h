// Keccak-256 of many payloads, side by side in the lanes of the CPU's vectors.
#pragma once

#include <array>

#include "math/ethereum/signed.h"
#include "math/hash/keccak.h"

namespace k1b::ethereum {

class Hasher {
 public:
  static constexpr size_t kMaxWidth = 8;

  // How many payloads this CPU can hash at once: 1, 4 with AVX2, or 8 with AVX-512. It uses no
  // wider vectors than the engine `most` does.
  static size_t best_width(k1b_engine most = K1B_ENGINE_BEST);

  // Whether every lane gives the known digests, with all at work and with half of them.
  static bool passes_self_test(size_t width);

  // Needs one of those widths, and at most the best.
  explicit Hasher(size_t width) : width_(width) {}

  // The 32 bytes of the digest are written by the time that `finish` returns, and the payload's
  // body must last until then. A lane takes the next payload as soon as it ends its own.
  void add(const Payload& payload, void* digest);
  void finish();

  // Works until a lane is free, as `add` would.
  void make_room();

  struct alignas(64) Sponges {
    uint64_t state[25][kMaxWidth];    // Word i of each lane lies in row i.
    uint64_t keep[kMaxWidth];         // A mask on the state: 0 starts a new payload.
    const uint8_t* block[kMaxWidth];  // The next to absorb.
  };

  // A block, and room for what is written past its end.
  using Scratch = std::array<uint8_t, kKeccakRate + 24>;

 private:
  struct Lane {
    Payload rest;  // What is still to be absorbed.
    bool is_first = true;
    bool is_last = false;    // Whether the block in hand has the padding.
    void* digest = nullptr;  // Null while the lane is free.
  };

  void load_block(size_t index);
  void step();

  Sponges sponges_{};
  std::array<Lane, kMaxWidth> lanes_;
  std::array<Scratch, kMaxWidth> scratch_;  // NOLINT(*-member-init)
  size_t width_;
  size_t busy_ = 0;
};

}  // namespace k1b::ethereum
