// A source of rows, which is all that a backend knows of a call or a batch.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "math/checks/rows.h"

namespace k1b {

class ThreadPool;

struct alignas(8) RowShape {
  CheckSet checks;
  uint16_t size = 0;  // Of the longest row: a multiple of 16.
  uint16_t has_transactions =
      0;  // 1 or 0. As a bool it would leave padding, which atomics compare.

  void operator|=(const RowShape& more) {
    checks |= more.checks;
    size = std::max(size, more.size);
    has_transactions |= more.has_transactions;
  }
  bool operator==(const RowShape&) const = default;
};

// What some rows need besides their own place.
struct Extra {
  // The GPU hashes a row's bytes on one thread, while its whole chunk waits. Up to so many take it
  // well under the time of a check.
  static constexpr size_t kShort = 2048;

  size_t annexed = 0;         // Bytes in the annex: a multiple of 8.
  size_t longest = 0;         // The most of those that one row has.
  size_t worked = 0;          // Bytes that the host has to hash.
  size_t longest_worked = 0;  // The most of those that one row has.

  Extra operator+(const Extra& more) const {
    return {annexed + more.annexed, std::max(longest, more.longest), worked + more.worked,
            std::max(longest_worked, more.longest_worked)};
  }

  bool is_short() const { return longest <= kShort; }
};

// One request's part of the annex of a chunk that is being staged: bytes [next, end) of the chunk.
// Any number of threads may take room in it.
class Annex {
 public:
  Annex(uint8_t* chunk, uint32_t& next, uint32_t end) : chunk_(chunk), next_(next), end_(end) {}

  static constexpr size_t room_for(size_t size) { return (size + 7) / 8 * 8; }

  // Returns the offset. There is room for what `extra` has asked for, and nothing more.
  std::optional<uint32_t> take(size_t size) {
    for (uint32_t offset = next_; room_for(size) <= end_ - offset;) {
      if (next_.compare_exchange_weak(offset, offset + static_cast<uint32_t>(room_for(size)))) {
        return offset;
      }
    }
    return {};
  }
  uint8_t* at(uint32_t offset) const { return chunk_ + offset; }

 private:
  uint8_t* const chunk_;
  const std::atomic_ref<uint32_t> next_;
  const uint32_t end_;
};

// Of a row with so many bytes in the annex.
inline Extra annexing(size_t size) { return {.annexed = Annex::room_for(size), .longest = size}; }

// What one thread needs to put rows in a chunk.
struct Staging {
  // Waking a helper is worth it for this much copying.
  static size_t threads_for(size_t copied) { return std::clamp<size_t>(copied / 90'000, 1, 16); }

  Ticket ticket;
  size_t stride;
  ThreadPool& pool;
  Extra extra = {};  // Of all the request's rows in this chunk.
};

template <class Row>
Row& row_at(void* place) {
  return *static_cast<Row*>(place);
}

inline bool has_long_message(const uint8_t* packed) {
  const auto& row = *reinterpret_cast<const SchnorrRow*>(packed);
  return row.header.check == Check::kSchnorr && row.has_long_message();
}

// Any number of threads may use it at once. None of these fails.
class Rows {
 public:
  virtual RowShape shape() const = 0;

  // Writes rows [first, last), `stride` bytes apart, without their tickets and their bytes outside.
  virtual void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const = 0;

  // The row's long message, or its transaction. Needs a row that has one.
  virtual k1b_bytes outside(size_t /*row*/) const { return {}; }

  virtual Extra extra(size_t /*first*/, size_t /*last*/) const { return {}; }

  // Writes the rows whole, for the GPU, and takes at most their `extra` from the annex. It may
  // stream, and the caller ends that. Rows that need work come in one piece, to share out as suits
  // them.
  virtual void stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
                     Staging& staging) const;

 protected:
  ~Rows() = default;
};

}  // namespace k1b
