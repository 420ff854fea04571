// The step that turns each TransactionRow of a chunk into a RecoverRow, in its place.
#pragma once

#include <cstring>

#include "cuda/kernels/launch.h"
#include "math/ethereum/transaction.h"

namespace k1b {

// Writes the payload's head and tail over the transaction, around its body, and hashes all three.
// They fit: the list only gets shorter, and v is larger than the chain id that it stands for.
K1B_INLINE Bytes32 hash_in_place(uint8_t* transaction, const ethereum::Payload& payload) {
  const auto& [head, body, tail] = payload;
  K1B_BOUND(body.data - transaction >= head.size);
  uint8_t* start = transaction + (body.data - transaction - head.size);
  for (size_t i = 0; i < head.size; ++i) start[i] = head.data[i];
  for (size_t i = 0; i < tail.size; ++i) start[head.size + body.size + i] = tail.data[i];
  return keccak256(start, static_cast<int>(head.size + body.size + tail.size));
}

K1B_INLINE void decode_transaction(const Chunk& chunk, uint32_t index) {
  auto& row = *reinterpret_cast<RecoverRow*>(chunk.rows + size_t{index} * chunk.row_size);
  // What an earlier chunk left here could name any address.
  if (row.header.ticket != chunk.ticket || !row.header.is_transaction) return;
  TransactionRow given;
  std::memcpy(static_cast<void*>(&given), &row, sizeof given);
  uint8_t* transaction = chunk.rows + given.offset;

  ethereum::Signed parts;
  const k1b_reason reason = parse_transaction({transaction, given.size}, given.chain_id, parts);
  parts.put_signature(row);
  if (reason == K1B_REASON_NONE) row.digest = hash_in_place(transaction, parts.payload);
  row.header.is_transaction = false;
}

}  // namespace k1b
