#include "lib/ethereum/transaction_rows.h"

#include "lib/base/streaming.h"
#include "lib/ethereum/hasher.h"
#include "math/hash/keccak.h"
#include "math/integers/scalar.h"

namespace k1b::ethereum {
namespace {

// The GPU hashes a payload on one thread, at 5 us a block, while its whole chunk waits. So the host
// hashes those that are longer than this: on mainnet 2% of them, with 43% of the blocks.
constexpr size_t kMaxBlocksOnDevice = 12;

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

bool has_high_s(const Signed& parts) {
  if (parts.signature[32] < 0x7f) return false;  // Nearly every row ends here.
  Bytes32 s;
  load(s, &parts.signature[32]);
  return s.value() < group_order() && is_high(s.value());
}

}  // namespace

Extra TransactionRows::extra(size_t first, size_t last) const {
  Extra extra = {.worked = (last - first) * kParsingEffort};
  for (size_t row = first; row < last; ++row) {
    const size_t size = input_.items[row].size();
    const size_t blocks = blocks_in_annex(size);
    extra.annexed += blocks * kKeccakRate;
    if (blocks != 0) continue;
    extra.hashed += size;
    // Enough to fill the hasher's lanes while the longest is in one of them.
    extra.least_share = std::max(extra.least_share, input_.hash_width * size);
  }
  extra.worked += extra.hashed;
  return extra;
}

k1b_reason TransactionRows::parse(Bytes transaction, Signed& parts) const {
  const k1b_reason reason = parse_transaction(transaction, input_.chain_id, parts);
  if (reason != K1B_REASON_NONE || !input_.reject_high_s) return reason;
  return has_high_s(parts) ? k1b_reason{K1B_REASON_HIGH_S} : reason;
}

// A slice of a chunk has too few long transactions to keep the hasher's lanes full.
void TransactionRows::hash_apart(size_t first, size_t last, uint8_t* destination,
                                 size_t stride) const {
  Hasher hasher(input_.hash_width);
  for (size_t row = first; row < last; ++row, destination += stride) {
    const Bytes transaction = input_.items[row];
    if (blocks_in_annex(transaction.size()) != 0) continue;
    Signed parts;
    if (parse(transaction, parts) != K1B_REASON_NONE) continue;
    hasher.add(parts.payload, &row_at<RecoverRow>(destination).digest);
  }
  hasher.finish();
}

void TransactionRows::pack(size_t first, size_t last, uint8_t* destination, size_t stride,
                           Annex* annex) const {
  constexpr uint8_t kZeros[64] = {};
  Hasher hasher(input_.hash_width);
  uint8_t padded[kMaxBlocksOnDevice * kKeccakRate];
  // If the caller changes its offsets meanwhile, the payloads that find no room are hashed here.
  size_t room = annex == nullptr ? 0 : extra(first, last).annexed;
  const std::optional<uint32_t> start = room == 0 ? std::nullopt : annex->take(room);
  uint32_t offset = start.value_or(0);
  if (!start) room = 0;
  for (size_t row = first; row < last; ++row, destination += stride) {
    const Bytes transaction = input_.items[row];
    const size_t size = transaction.size();
    for (size_t at = 0; at < std::min(size, kLookAhead); at += 64) {
      prefetch_item(transaction.data(), 1, kLookAhead + at);
    }
    for (const size_t line : {size_t{0}, size_t{64}}) prefetch_item(destination + line, stride, 16);

    Signed parts;
    const k1b_reason reason = parse(transaction, parts);
    if (reasons_ != nullptr) reasons_[row] = reason;
    if (reason != K1B_REASON_NONE) {
      pack_recover(destination, kZeros, kZeros, kNoRecoveryId, input_.reject_high_s);
      continue;
    }
    RecoverRow& packed =
        pack_recover(destination, parts.signature.data(), parts.recovery_id, input_.reject_high_s);
    if (annex != nullptr && blocks_in_annex(size) == 0) continue;  // Left to hash_apart.
    const size_t blocks = blocks_for(parts.payload.size());
    if (blocks > blocks_in_annex(size) || blocks * kKeccakRate > room) {
      hasher.add(parts.payload, &packed.digest);
      continue;
    }
    write_padded(parts.payload, padded);
    stream(annex->at(offset), padded, blocks * kKeccakRate);
    packed.payload_blocks = static_cast<uint16_t>(blocks);
    packed.payload_offset = offset;
    room -= blocks * kKeccakRate;
    offset += static_cast<uint32_t>(blocks * kKeccakRate);
  }
  hasher.finish();
}

}  // namespace k1b::ethereum
