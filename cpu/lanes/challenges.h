// BIP-340's challenges, side by side, for the messages of 32 bytes that nearly all rows have.
#pragma once

#include "math/checks/rows.h"
#include "math/hash/sha256.h"

namespace k1b::inline K1B_TARGET {

template <class Isa>
class Challenges {
 public:
  static constexpr uint32_t kMessageSize = sizeof(SchnorrRow::short_message);

  // Sets `hash` to the row's challenge_hash, by the time that `finish` returns.
  void add(const SchnorrRow& row, U256& hash) {
    const Sha256Block<uint32_t> signer = block_of(row.r, row.key);
    const Sha256Block<uint32_t> message =
        block_of(std::bit_cast<Bytes32>(row.short_message),
                 Bytes32::from({0, 0, 0, 0, 0, 0, 0, 0x80000000}));
    for (size_t i = 0; i < 16; ++i) {
      signers_.word[i][count_] = signer.word[i];
      messages_.word[i][count_] = message.word[i];
    }
    hashes_[count_] = &hash;
    if (++count_ == kLanes) finish();
  }

  [[gnu::noinline]] void finish() {
    if (count_ == 0) return;
    const auto states = challenge_hash(signers_, kMessageSize, [&](uint32_t) { return messages_; });
    for (size_t lane = 0; lane < count_; ++lane) {
      Sha256<uint32_t> state;
      for (size_t i = 0; i < 8; ++i) state.h[i] = states.h[i][lane];
      *hashes_[lane] = value_of(state);
    }
    count_ = 0;
  }

 private:
  static constexpr size_t kLanes = 2 * Isa::kLanes;

  Sha256Block<typename Isa::HalfWords> signers_ = {}, messages_ = {};
  U256* hashes_[kLanes] = {};
  size_t count_ = 0;
};

}  // namespace k1b::inline K1B_TARGET
