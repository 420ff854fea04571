#include "lib/ethereum/transaction_rows.h"

#include "lib/base/streaming.h"
#include "lib/base/thread_pool.h"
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

// A thread ends no sooner than its longest payload does, and few are longer than this.
constexpr size_t kBytesPerLane = 128 << 10;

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
    const size_t room = blocks * kKeccakRate;
    extra = extra + Extra{.annexed = room, .longest = room, .worked = blocks == 0 ? size : 0};
  }
  return extra;
}

k1b_reason TransactionRows::parse(Bytes transaction, Signed& parts) const {
  const k1b_reason reason = parse_transaction(transaction, input_.chain_id, parts);
  if (reason != K1B_REASON_NONE || !input_.reject_high_s) return reason;
  return has_high_s(parts) ? k1b_reason{K1B_REASON_HIGH_S} : reason;
}

template <class Digest>
void TransactionRows::pack_with(size_t first, size_t last, uint8_t* destination, size_t stride,
                                Ticket ticket, Digest digest) const {
  constexpr uint8_t kZeros[64] = {};
  for (size_t row = first; row < last; ++row, destination += stride) {
    const Bytes transaction = input_.items[row];
    for (size_t at = 0; at < std::min(transaction.size(), kLookAhead); at += 64) {
      prefetch_item(transaction.data(), 1, kLookAhead + at);
    }
    for (const size_t line : {size_t{0}, size_t{64}}) prefetch_item(destination + line, stride, 16);

    Signed parts;
    const k1b_reason reason = parse(transaction, parts);
    if (reasons_ != nullptr) reasons_[row] = reason;
    if (reason == K1B_REASON_NONE) {
      digest(transaction, parts.payload,
             pack_recover(destination, parts.signature.data(), parts.recovery_id,
                          input_.reject_high_s));
    } else {
      pack_recover(destination, kZeros, kZeros, kNoRecoveryId, input_.reject_high_s);
    }
    row_at<RecoverRow>(destination).header.ticket = ticket;
  }
}

void TransactionRows::pack(size_t first, size_t last, uint8_t* destination, size_t stride) const {
  Hasher hasher(input_.hash_width);
  pack_with(first, last, destination, stride, 0,
            [&](Bytes /*transaction*/, const Payload& payload, RecoverRow& row) {
              hasher.add(payload, &row.digest);
            });
  hasher.finish();
}

void TransactionRows::stage_all_but_long_digests(size_t first, size_t last, uint8_t* destination,
                                                 Annex& annex, const Staging& staging) const {
  Hasher hasher(input_.hash_width);
  uint8_t padded[kMaxBlocksOnDevice * kKeccakRate];
  // If the caller changes its offsets meanwhile, the payloads that find no room are hashed here.
  size_t room = extra(first, last).annexed;
  const std::optional<uint32_t> start = annex.take(room);
  uint32_t offset = start.value_or(0);
  if (!start) room = 0;
  pack_with(first, last, destination, staging.stride, staging.ticket,
            [&](Bytes transaction, const Payload& payload, RecoverRow& row) {
              const size_t most_blocks = blocks_in_annex(transaction.size());
              if (most_blocks == 0) return;
              const size_t blocks = blocks_for(payload.size());
              if (blocks > most_blocks || blocks * kKeccakRate > room)
                return hasher.add(payload, &row.digest);
              write_padded(payload, padded);
              stream(annex.at(offset), padded, blocks * kKeccakRate);
              row.payload_blocks = static_cast<uint16_t>(blocks);
              row.payload_offset = offset;
              room -= blocks * kKeccakRate;
              offset += static_cast<uint32_t>(blocks * kKeccakRate);
            });
  hasher.finish();
  end_streaming();
}

void TransactionRows::hash_long(size_t first, size_t last, uint8_t* destination,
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

// The long payloads are too few to fill the hasher's lanes in every slice, so they have slices of
// their own.
void TransactionRows::stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
                            Staging& staging) const {
  const size_t count = last - first;
  const size_t parsing = count * kParsingEffort;
  const size_t hashed = std::max(staging.extra.worked, parsing) - parsing;
  const size_t packing =
      Staging::threads_for(count * staging.stride + staging.extra.annexed, parsing);
  const size_t hashing =
      std::max<size_t>(std::min(hashed / kBytesPerLane, count) / input_.hash_width, 1);

  // Hashing comes first, since it cannot be cut as fine.
  staging.pool.for_slices(hashing + packing, {1}, [&](size_t slice, size_t /*last*/) {
    const bool hashes = slice < hashing;
    const size_t slices = hashes ? hashing : packing;
    if (!hashes) slice -= hashing;
    const size_t from = count * slice / slices;
    const size_t to = count * (slice + 1) / slices;
    uint8_t* place = destination + from * staging.stride;
    if (hashes) return hash_long(first + from, first + to, place, staging.stride);
    stage_all_but_long_digests(first + from, first + to, place, annex, staging);
  });
}

}  // namespace k1b::ethereum
