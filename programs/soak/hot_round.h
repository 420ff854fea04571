// Rounds of a soak that run at the card's pace, because nobody has to sign their rows. Random bytes
// are a signature by the key that they recover to, so that key must then verify them.
#pragma once

#include "programs/soak/soak_round.h"

namespace k1b::tools {

class HotRounds {
 public:
  // With a null context they make one-row calls.
  HotRounds(k1b_context* context, size_t count, vectors::Random& random);

  // Recovers `count` fresh keys, and verifies with them. Throws if a call fails.
  Tally next();

 private:
  void recover();
  void verify();
  void call(Check kind);
  client::Row row(size_t index) const;
  void compare(Check kind, size_t index, Tally& tally) const;

  k1b_context* context_;
  vectors::Random& random_;
  std::vector<std::array<uint8_t, 32>> digests_;
  std::vector<std::array<uint8_t, 64>> signatures_;
  std::vector<std::array<uint8_t, 65>> keys_;
  std::vector<uint32_t> key_sizes_;
  std::vector<uint8_t> recovery_ids_, valid_;
};

}  // namespace k1b::tools
