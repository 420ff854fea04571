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
  uint32_t size = 0;  // Of the longest row: a multiple of 16.

  void operator|=(const RowShape& more) {
    checks |= more.checks;
    size = std::max(size, more.size);
  }
};

// What some rows need besides their own place.
struct Extra {
  size_t annexed = 0;  // Bytes in the annex: a multiple of 8.
  size_t longest = 0;  // The most of those that one row has. Its chunk waits while it is hashed.
  size_t worked = 0;   // Bytes that the host has to work through.

  Extra operator+(const Extra& more) const {
    return {annexed + more.annexed, std::max(longest, more.longest), worked + more.worked};
  }

  // Whether the GPU takes these rows about as long as any others.
  bool is_short() const { return longest <= 2048; }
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

// What one thread needs to put rows in a chunk.
struct Staging {
  // Waking a helper is worth it for this much copying. Working on a byte takes as long as copying
  // four.
  static size_t threads_for(size_t copied, size_t worked) {
    return std::clamp<size_t>((copied + 4 * worked) / 90'000, 1, 16);
  }

  Ticket ticket;
  size_t stride;
  ThreadPool& pool;
  Extra extra = {};  // Of all the request's rows in this chunk.
  alignas(64) uint8_t buffer[32 * kMaxRowSize] = {};
};

inline bool has_long_message(const uint8_t* packed) {
  const auto& row = *reinterpret_cast<const SchnorrRow*>(packed);
  return row.header.check == Check::kSchnorr && row.has_long_message();
}

// Any number of threads may use it at once. None of these fails.
class Rows {
 public:
  virtual RowShape shape() const = 0;

  // Writes rows [first, last), `stride` bytes apart, without their tickets and long messages.
  virtual void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const = 0;

  // Needs a row that has one.
  virtual const uint8_t* long_message(size_t /*row*/) const { return nullptr; }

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
