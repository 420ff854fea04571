// The rows as they cross to the device: the caller's bytes, unparsed.
#pragma once

#include "cuda/arithmetic/uint.h"
#include "cuda/checks/check.h"

namespace k1b {

// What all rows of a call have in common.
struct Rules {
  Check check;
  uint32_t message_size = 0;
  bool reject_high_s = false;
};

// Every row starts with the ticket of its chunk, and every thread that works on the row adds one
// to it. A result that does not come back with the right sum is stale, and the host refuses it.
using Ticket = uint32_t;

// Followed by the key's y, where the call may have keys of 65 bytes.
struct EcdsaRow {
  Ticket ticket;
  uint32_t key_size;
  uint32_t prefix;  // This and x are present only if key_size is 33 or 65.
  Bytes32 digest, r, s, x;
};

struct RecoverRow {
  Ticket ticket;
  uint32_t recovery_id;
  Bytes32 digest, r, s;
};

// Followed by the message.
struct SchnorrRow {
  Ticket ticket;
  Bytes32 r, s, key;
};

struct TweakRow {
  Ticket ticket;
  uint32_t parity;
  Bytes32 internal_key, tweak, output_key;
};

// The bytes that follow a row.
template <class Row>
K1B_INLINE const uint8_t* tail(const Row& row) {
  return reinterpret_cast<const uint8_t*>(&row + 1);
}

}  // namespace k1b
