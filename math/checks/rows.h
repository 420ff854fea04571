// The rows as they reach an engine: the caller's bytes, unparsed. Each says what it is, so rows
// of any checks and rules can lie side by side. Bytes that do not fit a row lie in the chunk's
// annex, after its last row, at an offset from its first.
#pragma once

#include "math/checks/check.h"
#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

// On the GPU, every row starts with the ticket of its chunk, and every thread that works on the row
// adds one to it. A result that does not come back with the right sum is stale, and the host
// refuses it.
using Ticket = uint32_t;

struct RowHeader {
  Ticket ticket;
  Check check;
  bool reject_high_s;
  bool force_loss = false;  // For the self-test: see `exactly`.
  bool is_transaction = false;
};

// A compressed key's row may end before y.
struct EcdsaRow {
  RowHeader header;
  uint32_t key_size;
  uint32_t prefix;  // This and x are present only if key_size is 33 or 65.
  Bytes32 digest, r, s, x, y;
};

struct RecoverRow {
  RowHeader header;
  uint32_t recovery_id;
  Bytes32 digest, r, s;
};

// An Ethereum transaction, whose bytes lie in the annex. It has the check and the room of a
// RecoverRow, and is decoded into one before an engine sees it.
struct TransactionRow {
  RowHeader header;
  uint32_t size;
  uint32_t offset;
  uint64_t chain_id;
};

struct SchnorrRow {
  RowHeader header;
  uint32_t message_size;
  uint32_t long_message_offset;
  Bytes32 r, s, key;
  uint8_t short_message[32];

  K1B_INLINE bool has_long_message() const { return message_size > sizeof short_message; }
};

struct TweakRow {
  RowHeader header;
  uint32_t parity;
  Bytes32 internal_key, tweak, output_key;
};

constexpr uint32_t kMaxRowSize = sizeof(EcdsaRow);

// Calls `visit` with the row as its own type, if its check is one of the four.
template <class Visit>
K1B_INLINE void visit_row(const uint8_t* row, Visit visit) {
  const Check check = reinterpret_cast<const RowHeader*>(row)->check;
  if (check == Check::kEcdsa) visit(*reinterpret_cast<const EcdsaRow*>(row));
  if (check == Check::kRecover) visit(*reinterpret_cast<const RecoverRow*>(row));
  if (check == Check::kSchnorr) visit(*reinterpret_cast<const SchnorrRow*>(row));
  if (check == Check::kTweak) visit(*reinterpret_cast<const TweakRow*>(row));
}

}  // namespace k1b::inline K1B_TARGET
