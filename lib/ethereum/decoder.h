// Transactions and authorizations into rows of recovery, on the host.
#pragma once

#include "lib/ethereum/hasher.h"

namespace k1b::ethereum {

// Fills in a fresh `result`, or says why the bytes have no signer.
using Parser = k1b_reason (*)(Bytes bytes, uint64_t chain_id, Signed& result);

// How to read some items of one kind.
struct Rules {
  Parser parse;
  uint64_t chain_id;
  bool reject_high_s;

  static Rules for_transactions(uint64_t chain_id, bool reject_high_s);
  static Rules for_authorizations(uint64_t chain_id);

  // What to say of an item if its row is invalid.
  k1b_reason reason_against(Bytes bytes) const;
};

// The rows are whole when `finish` returns. They and the items must last until then.
class Decoder {
 public:
  explicit Decoder(size_t hash_width) : hasher_(hash_width) {}

  // Writes all of a row but its header.
  void fill(RecoverRow& row, const Rules& rules, Bytes bytes);

  // Writes a whole row.
  void pack(void* destination, const Rules& rules, Bytes bytes);

  // Turns a TransactionRow into a RecoverRow.
  void decode(uint8_t* packed, Bytes transaction);

  void make_room() { hasher_.make_room(); }
  void finish() { hasher_.finish(); }

 private:
  Hasher hasher_;
};

}  // namespace k1b::ethereum
