#include "lib/api/row_store.h"

#include <cstring>

#include "lib/base/error.h"

namespace k1b {

RowStore::Entry& RowStore::entry(size_t row) const {
  const size_t segment = segment_of(row);
  return segments_[segment].load(std::memory_order_acquire)[row + 1 - (size_t{1} << segment)];
}

RowStore::Entry& RowStore::make_entry(size_t row) {
  require(row < K1B_MAX_BATCH_ROWS, K1B_ERROR_BATCH_FULL);
  const size_t segment = segment_of(row);
  if (segments_[segment].load(std::memory_order_acquire) == nullptr) {
    const std::lock_guard lock(mutex_);
    if (segments_[segment] == nullptr) {
      const size_t size =
          std::min<size_t>(size_t{1} << segment, K1B_MAX_BATCH_ROWS + 1 - (size_t{1} << segment));
      segments_[segment] =
          owned_segments_.emplace_back(std::make_unique_for_overwrite<Entry[]>(size)).get();
    }
  }
  return entry(row);
}

const uint8_t* RowStore::keep(std::span<const uint8_t> message) {
  const std::lock_guard lock(mutex_);
  require(message_bytes_ + message.size() <= K1B_MAX_BATCH_MESSAGE_BYTES, K1B_ERROR_BATCH_FULL);
  for (;; ++current_block_) {
    if (current_block_ == message_blocks_.size()) message_blocks_.emplace_back();
    std::vector<uint8_t>& block = message_blocks_[current_block_];
    // An empty block is never passed over, so only a larger filling makes more of them.
    if (block.empty() && block.capacity() < message.size())
      block.reserve(std::max(message.size(), message_bytes_ / 2));
    if (block.capacity() - block.size() < message.size()) continue;
    message_bytes_ += message.size();
    return &*block.insert(block.end(), message.begin(), message.end());
  }
}

// Nearly every row finds its shape noted already, and writes nothing.
void RowStore::note(const RowShape& shape) {
  for (RowShape noted = shape_.load(std::memory_order_relaxed);;) {
    RowShape both = noted;
    both |= shape;
    if (both == noted || shape_.compare_exchange_weak(noted, both, std::memory_order_relaxed))
      return;
  }
}

void RowStore::clear() {
  count_.store(0, std::memory_order_relaxed);
  shape_.store({}, std::memory_order_relaxed);
  // Fillings of other shapes may have grown other blocks.
  most_message_bytes_ = std::max(most_message_bytes_, message_bytes_);
  size_t kept = 0;
  for (std::vector<uint8_t>& block : message_blocks_) {
    kept += block.capacity();
    if (kept > 3 * most_message_bytes_) block = std::vector<uint8_t>();
    block.clear();
  }
  current_block_ = message_bytes_ = 0;
}

void RowStore::pack(size_t first, size_t last, uint8_t* destination, size_t stride) const {
  const size_t size = shape().size;
  for (size_t row = first; row < last; ++row, destination += stride) {
    const Entry& each = entry(row);
    for (size_t i = 0; i < size; i += 16) std::memcpy(destination + i, each.packed + i, 16);
  }
}

Extra RowStore::extra(size_t first, size_t last) const {
  Extra extra;
  for (size_t row = first; row < last && message_bytes_ > 0; ++row)
    extra = extra + annexing(entry(row).outside_size);
  return extra;
}

}  // namespace k1b
