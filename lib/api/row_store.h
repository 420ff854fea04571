// The rows of a batch, packed as they are added. No row ever moves, so adding takes no lock.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "lib/base/spin.h"
#include "lib/request/rows.h"

namespace k1b {

// Any number of threads may add at once, each with a pass. To judge or clear it, close it.
class RowStore final : public Rows {
 public:
  class Pass {
   public:
    explicit Pass(const RowStore& store) : store_(store), counted_(!store.closed_) {
      if (counted_) ++store_.passes_;
    }
    ~Pass() {
      if (counted_) --store_.passes_;
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    // Ask once. Either this sees the store closed, or `close` sees the pass.
    bool admitted() const { return counted_ && !store_.closed_; }

   private:
    const RowStore& store_;
    const bool counted_;
  };

  // Returns when the passes that were admitted have ended.
  void close() {
    closed_ = true;
    const auto is_empty = [this] { return passes_ == 0; };
    if (!is_empty()) poll_until(is_empty, std::chrono::microseconds(5));
  }
  void open() { closed_ = false; }

  // Gives so many new rows adjacent numbers, and returns the first. Each needs a `put`. If either
  // throws, the store is of no use until it is cleared.
  size_t reserve(size_t count) { return count_.fetch_add(count, std::memory_order_relaxed); }

  // Calls pack(destination), and keeps a copy of the row's bytes outside.
  template <class Pack>
  void put(size_t row, const RowShape& shape, k1b_bytes outside, k1b_reason if_invalid, Pack pack) {
    Entry& entry = make_entry(row);
    entry.outside = outside.size == 0 ? nullptr : keep({outside.data, outside.size});
    entry.outside_size = static_cast<uint32_t>(outside.size);
    entry.if_invalid = if_invalid;
    pack(entry.packed);
    note(shape);
  }

  // Both, for one row that has no reason of its own.
  template <class Pack>
  size_t add(const RowShape& shape, k1b_bytes outside, Pack pack) {
    const size_t row = reserve(1);
    put(row, shape, outside, K1B_REASON_BAD_SIGNATURE, pack);
    return row;
  }

  // Keeps the memory.
  void clear();

  size_t count() const { return count_.load(std::memory_order_relaxed); }

  Check check_of(size_t row) const {
    return reinterpret_cast<const RowHeader*>(entry(row).packed)->check;
  }

  k1b_reason reason_against(size_t row) const { return entry(row).if_invalid; }

  RowShape shape() const override { return shape_.load(std::memory_order_relaxed); }
  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override;
  Extra extra(size_t first, size_t last) const override;
  k1b_bytes outside(size_t row) const override {
    return {entry(row).outside, entry(row).outside_size};
  }

 private:
  // Whole cache lines, so that threads which add rows share none.
  struct alignas(64) Entry {
    uint8_t packed[kMaxRowSize];
    const uint8_t* outside;
    uint32_t outside_size;
    k1b_reason if_invalid;
  };

  // Segment i has the 2^i rows from 2^i - 1 on.
  static constexpr size_t kSegments = std::bit_width(size_t{K1B_MAX_BATCH_ROWS});
  static size_t segment_of(size_t row) { return static_cast<size_t>(std::bit_width(row + 1)) - 1; }

  Entry& entry(size_t row) const;
  Entry& make_entry(size_t row);
  const uint8_t* keep(std::span<const uint8_t> message);
  void note(const RowShape& shape);

  std::array<std::atomic<Entry*>, kSegments> segments_{};
  std::atomic<RowShape> shape_;
  std::atomic<bool> closed_ = false;

  std::mutex mutex_;  // For a new segment, or a row's bytes outside.
  std::vector<std::unique_ptr<Entry[]>> owned_segments_;
  std::vector<std::vector<uint8_t>> message_blocks_;  // Only an empty one may grow.
  size_t current_block_ = 0;
  size_t message_bytes_ = 0;
  size_t most_message_bytes_ = 0;  // Of any filling.

  // The one cache line that every add writes.
  alignas(64) std::atomic<size_t> count_ = 0;
  mutable std::atomic<size_t> passes_ = 0;
};

}  // namespace k1b
