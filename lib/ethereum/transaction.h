// A signed transaction, taken apart into what was signed and the signature.
#pragma once

#include <array>

#include "k1batch.h"
#include "lib/ethereum/rlp.h"

namespace k1b::ethereum {

// head || body || tail. Only the body is in the transaction as it stands.
struct Payload {
  Snippet head;
  Bytes body;
  Snippet tail;

  size_t size() const { return head.bytes().size() + body.size() + tail.bytes().size(); }
};

struct Signed {
  Payload payload;
  std::array<uint8_t, 64> signature;
  uint8_t recovery_id = 0;
};

// Fills in a fresh `result` and returns K1B_REASON_NONE, or says why it has no sender. The range of
// r and s is left to the recovery.
k1b_reason parse_transaction(Bytes transaction, uint64_t chain_id, Signed& result);

}  // namespace k1b::ethereum
