// What crosses between host and device: the caller's bytes, unparsed, and the results.
#pragma once

#include "cuda/hash/keccak.h"

namespace k1b {

enum class Check : uint32_t { kEcdsa, kRecover, kSchnorr, kTweak };
constexpr int kCheckCount = 4;

// What all rows of a call have in common.
struct Rules {
  Check check;
  uint32_t message_size = 0;
  bool reject_high_s = false;
  bool want_key = false;
  bool want_address = false;
};

// Every row starts with the ticket of its chunk, and every step that handles the row adds one to
// it. A result that does not come back with the right sum is stale, and the host refuses it.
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

// A result is this word, then the key's x and y if wanted, then the address if wanted.
struct Verdict {
  uint32_t word;

  static K1B_INLINE Verdict of(Ticket ticket, bool detoured, bool valid) {
    return {ticket << 2 | (detoured ? 2U : 0U) | (valid ? 1U : 0U)};
  }
  K1B_INLINE bool bears(Ticket ticket) const { return (word & ~3U) == ticket << 2; }
  K1B_INLINE bool detoured() const { return (word & 2) != 0; }
  K1B_INLINE bool valid() const { return (word & 1) != 0; }
};

K1B_INLINE constexpr uint32_t address_offset(const Rules& rules) {
  return sizeof(Verdict) + (rules.want_key ? 2 * sizeof(Bytes32) : 0);
}

K1B_INLINE constexpr uint32_t result_size(const Rules& rules) {
  return address_offset(rules) + (rules.want_address ? uint32_t{sizeof(Address)} : 0);
}

}  // namespace k1b
