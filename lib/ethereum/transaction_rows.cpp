#include "lib/ethereum/transaction_rows.h"

#include "cuda/hash/keccak.h"
#include "lib/base/streaming.h"
#include "lib/ethereum/hasher.h"

namespace k1b::ethereum {
namespace {

// The GPU hashes a payload on one thread, at 5 us a block, while its whole chunk waits. So the host
// hashes those that are longer than this: on mainnet 0.3% of them, with a third of the blocks.
constexpr size_t kMaxBlocksOnDevice = 32;

// With r and s of their usual length, a payload is at least this much shorter than its transaction.
constexpr size_t kUsualSaving = 56;

// Parsing takes as long as hashing so many bytes.
constexpr size_t kParsingEffort = 100;

// Parsing jumps over the data, which defeats the CPU's own prefetching.
constexpr size_t kLookAhead = 4096;

constexpr uint8_t kNoRecoveryId = 4;

constexpr size_t blocks_for(size_t payload_size) { return payload_size / kKeccakRate + 1; }

// The room that a transaction has in the annex, which is known before it is parsed. 0 if it is
// long.
constexpr size_t blocks_in_annex(size_t size) {
  const size_t blocks = blocks_for(std::max(size, kUsualSaving) - kUsualSaving);
  return blocks <= kMaxBlocksOnDevice ? blocks : 0;
}

void write_padded(const Payload& payload, uint8_t* destination) {
  const size_t size = blocks_for(payload.size()) * kKeccakRate;
  uint8_t* last_block = destination + size - kKeccakRate;
  K1B_ALWAYS_UNROLL
  for (size_t i = 0; i < kKeccakRate; i += 8) std::memset(last_block + i, 0, 8);
  payload.head.copy_to(destination);
  uint8_t* end = std::copy(payload.body.begin(), payload.body.end(),
                           destination + payload.head.bytes().size());
  for (const uint8_t byte : payload.tail.bytes()) *end++ = byte;
  *end = kKeccakPadStart;
  last_block[kKeccakRate - 1] |= kKeccakPadEnd;
}

}  // namespace

Extra TransactionRows::extra(size_t first, size_t last) const {
  Extra extra = {.worked = (last - first) * kParsingEffort};
  for (size_t row = first; row < last; ++row) {
    const size_t blocks = blocks_in_annex(size_of(row));
    extra.annexed += blocks * kKeccakRate;
    if (blocks == 0) extra.worked += size_of(row);
  }
  return extra;
}

void TransactionRows::pack(size_t first, size_t last, uint8_t* destination, size_t stride,
                           Annex* annex) const {
  constexpr uint8_t kZeros[64] = {};
  Hasher hasher;
  uint8_t padded[kMaxBlocksOnDevice * kKeccakRate];
  uint32_t offset = annex == nullptr ? 0 : annex->take(extra(first, last).annexed);
  for (size_t row = first; row < last; ++row, destination += stride) {
    const size_t size = size_of(row);
    const uint64_t ahead = input_.offsets[row] + kLookAhead;
    const uint64_t ahead_end = std::min(ahead + std::min(size, kLookAhead), input_.offsets[last]);
    for (uint64_t at = ahead; at < ahead_end; at += 64) __builtin_prefetch(input_.bytes + at);

    Signed parts;
    const k1b_reason reason =
        parse_transaction(size == 0 ? Bytes() : Bytes(input_.bytes + input_.offsets[row], size),
                          input_.chain_id, parts);
    if (reasons_ != nullptr) reasons_[row] = reason;
    if (reason != K1B_REASON_NONE) {
      pack_recover(destination, kZeros, kZeros, kNoRecoveryId, input_.reject_high_s);
      continue;
    }
    pack_recover(destination, kZeros, parts.signature.data(), parts.recovery_id,
                 input_.reject_high_s);
    auto& packed = *reinterpret_cast<RecoverRow*>(destination);
    const size_t blocks = blocks_for(parts.payload.size());
    if (annex == nullptr || blocks > blocks_in_annex(size)) {
      hasher.add(parts.payload, &packed.digest);
      continue;
    }
    write_padded(parts.payload, padded);
    stream(annex->at(offset), padded, blocks * kKeccakRate);
    packed.payload_blocks = static_cast<uint16_t>(blocks);
    packed.payload_offset = offset;
    offset += static_cast<uint32_t>(blocks * kKeccakRate);
  }
  hasher.finish();
}

}  // namespace k1b::ethereum
