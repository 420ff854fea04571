// Ethereum transactions, built from their EIPs as trees and encoded: the reverse of the library's
// way, with none of its code.
#pragma once

#include "programs/generator/random.h"
#include "programs/shared/calls.h"

namespace k1b::vectors {

// A string or a list.
struct Rlp {
  Bytes string;
  std::optional<std::vector<Rlp>> list = {};

  static Rlp integer(const Int& value);
  static Rlp list_of(std::vector<Rlp> items) { return {{}, std::move(items)}; }

  Bytes encode() const;
};

struct Transaction {
  uint8_t type;                      // 0 for legacy.
  std::optional<uint64_t> chain_id;  // None for a legacy one from before EIP-155.
  std::vector<Rlp> fields;           // Once it is signed, the last three are the signature.

  // Well formed and not yet signed.
  static Transaction random(Random& random, uint8_t type, std::optional<uint64_t> chain_id,
                            size_t data_size);

  // With a fresh key and a low s. Returns the sender.
  client::Sender sign(Random& random);

  Bytes encode() const;

  // As peers send a blob transaction, with these items after its fields.
  Bytes encode_with(const std::vector<Rlp>& sidecar) const;
};

// Of EIP-7702.
struct Authorization {
  // With a fresh key and a low s.
  Authorization(Random& random, const Int& chain_id, const Int& nonce);

  Rlp list;
  client::Sender authority;  // If the chain id and the nonce are allowed.
};

// With one byte changed, added or dropped.
Bytes mutated(Bytes bytes, Random& random);

struct TransactionCase {
  std::string name;
  Bytes bytes;
  client::Sender sender;  // With high S rejected.
};

// Valid transactions of every type in turn, and one for each way to be refused. The name of a valid
// one of type 4 ends with its authorities.
std::vector<TransactionCase> transaction_cases(uint64_t seed, size_t count, uint64_t chain_id = 1);

}  // namespace k1b::vectors
