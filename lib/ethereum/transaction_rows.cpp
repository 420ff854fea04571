#include "lib/ethereum/transaction_rows.h"

#include "lib/base/streaming.h"
#include "lib/base/thread_pool.h"

namespace k1b::ethereum {
namespace {

// A hasher ends no sooner than its longest payload, so those of over this size start first.
constexpr size_t kEarlySize = 16 << 10;

// Hashers take the rows in about so many parts.
constexpr size_t kParts = 128;

// Copies items to adjacent places, and in one piece those that were adjacent.
class Copier {
 public:
  explicit Copier(uint8_t* destination) : destination_(destination) {}

  void add(Bytes item) {
    if (item.data != run_.data + run_.size) flush();
    run_ = {run_.size == 0 ? item.data : run_.data, run_.size + item.size};
  }

  void flush() {
    if (run_.size >= kLeastToStream) {
      copy(-reinterpret_cast<uintptr_t>(destination_) % 64);
      const size_t lines = run_.size / 64 * 64;
      stream(destination_, run_.data, lines);
      destination_ += lines;
      run_ = after(run_, lines);
    }
    copy(run_.size);
  }

 private:
  static constexpr size_t kLeastToStream = 512;  // Only whole cache lines gain from it.

  void copy(size_t size) {
    destination_ = std::copy_n(run_.data, size, destination_);
    run_ = after(run_, size);
  }

  uint8_t* destination_;
  Bytes run_ = {};
};

}  // namespace

void TransactionRows::pack(size_t first, size_t last, uint8_t* destination, size_t stride) const {
  for (; first < last; ++first, destination += stride)
    pack_transaction(destination, rules_.chain_id, rules_.reject_high_s);
}

Extra TransactionRows::extra(size_t first, size_t last) const {
  const Items items = items_;
  Extra sum;
  for (size_t row = first; row < last; ++row) {
    const size_t size = std::min<size_t>(items.size_at(row), K1B_MAX_TRANSACTION_SIZE);
    sum = sum +
          (size <= Extra::kShort ? annexing(size) : Extra{.worked = size, .longest_worked = size});
  }
  return sum;
}

void TransactionRows::copy_short(size_t first, size_t last, uint8_t* destination, Annex& annex,
                                 const Staging& staging) const {
  const Items items = items_;
  const size_t wanted = extra(first, last).annexed;
  const std::optional<uint32_t> start = annex.take(wanted);
  uint32_t offset = start.value_or(0);
  const size_t end = start ? offset + wanted : 0;
  Copier copier(annex.at(offset));
  for (size_t row = first; row < last; ++row, destination += staging.stride) {
    prefetch_item(destination, staging.stride, 16);
    if (items.scattered != nullptr && row + 8 < last) {
      for (size_t line = 0; line < 3; ++line)
        prefetch_item(items.scattered[row + 8].data, 64, line);
    }
    Bytes item = items[row];
    if (item.size > Extra::kShort) {
      row_at<RowHeader>(destination) = {staging.ticket, Check::kRecover, rules_.reject_high_s};
      continue;
    }
    if (item.size > end - offset) item = {};  // The caller has changed its offsets.
    TransactionRow& packed = pack_transaction(destination, rules_.chain_id, rules_.reject_high_s);
    packed.header.ticket = staging.ticket;
    packed.size = static_cast<uint32_t>(item.size);
    packed.offset = std::exchange(offset, offset + packed.size);
    copier.add(item);
  }
  copier.flush();
  end_streaming();
}

void TransactionRows::decode_long(size_t first, size_t last, uint8_t* destination, size_t stride,
                                  std::atomic<size_t>& taken) const {
  const Items items = items_;
  const size_t step = (last - first) / kParts + 1;
  const size_t parts = (last - first + step - 1) / step;
  Decoder decoder(hash_width_);
  for (size_t turn = taken++; turn < 2 * parts; turn = taken++) {
    const size_t from = first + turn % parts * step;
    for (size_t row = from; row < std::min(from + step, last); ++row) {
      const size_t size = items.size_at(row);
      if (size <= Extra::kShort || (size > kEarlySize) != (turn < parts)) continue;
      decoder.fill(row_at<RecoverRow>(destination + (row - first) * stride), rules_, items[row]);
    }
    decoder.make_room();  // Meanwhile the next part is free for another thread.
  }
  decoder.finish();
}

// The long ones are too few to fill a hasher's lanes in every slice, so they have slices of their
// own: as few as can end with the longest.
void TransactionRows::stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
                            Staging& staging) const {
  const Extra& extra = staging.extra;
  if (extra.worked == 0) return copy_short(first, last, destination, annex, staging);
  const size_t count = last - first;
  const size_t each = hash_width_ * std::max(extra.longest_worked, kEarlySize / 2);
  const size_t hashing = std::min((extra.worked + each - 1) / each, staging.pool.size());
  const size_t copying = Staging::threads_for(count * staging.stride + extra.annexed);

  std::atomic<size_t> taken = 0;
  staging.pool.for_slices(hashing + copying, {1}, [&](size_t slice, size_t /*last*/) {
    if (slice < hashing) return decode_long(first, last, destination, staging.stride, taken);
    const size_t from = count * (slice - hashing) / copying;
    const size_t to = count * (slice - hashing + 1) / copying;
    copy_short(first + from, first + to, destination + from * staging.stride, annex, staging);
  });
}

void AuthorizationRows::pack(size_t first, size_t last, uint8_t* destination, size_t stride) const {
  Decoder decoder(hash_width_);
  for (; first < last; ++first, destination += stride)
    decoder.pack(destination, rules_, items_[first]);
  decoder.finish();
}

}  // namespace k1b::ethereum
