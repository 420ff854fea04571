// A source of rows, which is all that a backend knows of a call or a batch.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "math/checks/rows.h"

namespace k1b {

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
  size_t annexed = 0;      // Bytes in the annex: a multiple of 8.
  size_t worked = 0;       // Bytes that the host has to parse or hash.
  size_t hashed = 0;       // Those of them that `hash_apart` takes.
  size_t least_share = 0;  // With fewer of those, a thread would end no sooner.

  Extra operator+(const Extra& more) const {
    return {annexed + more.annexed, worked + more.worked, hashed + more.hashed,
            std::max(least_share, more.least_share)};
  }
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

// Any number of threads may use it at once. None of these fails.
class Rows {
 public:
  virtual RowShape shape() const = 0;

  // Writes rows [first, last), `stride` bytes apart, without their tickets. It takes at most their
  // `extra` from the annex. Without an annex it does all the hashing, and leaves long messages out.
  // It may stream to the annex, and the caller ends that.
  virtual void pack(size_t first, size_t last, uint8_t* destination, size_t stride,
                    Annex* annex) const = 0;

  // Writes the digests that packing with an annex leaves out. The two may run at the same time.
  virtual void hash_apart(size_t /*first*/, size_t /*last*/, uint8_t* /*destination*/,
                          size_t /*stride*/) const {}

  virtual Extra extra(size_t /*first*/, size_t /*last*/) const { return {}; }

  // Means nothing for a row that has none.
  virtual const uint8_t* long_message(size_t /*row*/) const { return nullptr; }

 protected:
  ~Rows() = default;
};

}  // namespace k1b
