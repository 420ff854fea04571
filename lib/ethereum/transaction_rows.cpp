#include "lib/ethereum/transaction_rows.h"

#include "lib/ethereum/hasher.h"

namespace k1b::ethereum {
namespace {

// One in a hundred transactions is longer than this, and they hold two fifths of the bytes. They
// are started first, so that the other lanes have short ones to do meanwhile.
constexpr size_t kLongTransaction = 2500;

// Parsing jumps over the data, which defeats the CPU's own prefetching.
constexpr size_t kLookAhead = 4096;

constexpr uint8_t kNoRecoveryId = 4;

}  // namespace

void TransactionRows::pack(size_t first, size_t last, uint8_t* destination, size_t stride) const {
  constexpr uint8_t kNoDigestYet[32] = {};
  Hasher hasher;
  for (const bool long_ones : {true, false}) {
    for (size_t row = first; row < last; ++row) {
      const size_t size = input_.offsets[row + 1] - input_.offsets[row];
      if ((size > kLongTransaction) != long_ones) continue;
      const Bytes transaction =
          size == 0 ? Bytes() : Bytes(input_.bytes + input_.offsets[row], size);
      const uint64_t ahead = input_.offsets[row] + kLookAhead;
      for (uint64_t at = ahead; at < std::min(ahead + size, input_.offsets[last]) && !long_ones;
           at += 64) {
        __builtin_prefetch(input_.bytes + at);
      }
      Signed parts;
      const k1b_reason reason = parse_transaction(transaction, input_.chain_id, parts);
      if (reasons_ != nullptr) reasons_[row] = reason;
      const bool parsed = reason == K1B_REASON_NONE;
      uint8_t* packed = destination + (row - first) * stride;
      pack_recover(packed, kNoDigestYet, parts.signature.data(),
                   parsed ? parts.recovery_id : kNoRecoveryId, input_.reject_high_s);
      if (parsed) hasher.add(parts.payload, &reinterpret_cast<RecoverRow*>(packed)->digest);
    }
  }
  hasher.finish();
}

}  // namespace k1b::ethereum
