// A transaction or an authorization, taken apart into what was signed and the signature.
#pragma once

#include "math/checks/rows.h"
#include "math/ethereum/rlp.h"

namespace k1b::ethereum {

// head || body || tail. Only the body is in the input as it stands.
struct Payload {
  Snippet head;
  Bytes body = {};
  Snippet tail;
};

K1B_INLINE Bytes32 widened(Bytes digits) {
  Bytes32 wide = {};
  K1B_BOUND(digits.size <= sizeof wide);
  const size_t zeros = sizeof wide - digits.size;
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < sizeof wide; ++i) {
    if (i >= zeros) wide.raw[i / 4] |= uint32_t{digits.data[i - zeros]} << (i % 4 * 8);
  }
  return wide;
}

// With any reason but K1B_REASON_NONE, it keeps the signature that it starts with, which no key has
// made. The range of r and s is left to the recovery.
struct Signed {
  Payload payload;
  Bytes r = {}, s = {};
  uint8_t recovery_id = 0;

  // All of the row but its header and its digest.
  K1B_INLINE void put_signature(RecoverRow& row) const {
    row.recovery_id = recovery_id;
    row.r = widened(r);
    row.s = widened(s);
  }
};

}  // namespace k1b::ethereum
