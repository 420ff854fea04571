// A source of rows, which is all that a backend knows of a call or a batch.
#pragma once

#include <algorithm>

#include "cuda/checks/rows.h"

namespace k1b {

struct alignas(8) RowShape {
  CheckSet checks;
  uint32_t size = 0;  // Of the longest row: a multiple of 16.

  void operator|=(const RowShape& more) {
    checks |= more.checks;
    size = std::max(size, more.size);
  }
};

// The bytes that some rows have besides those of cuda/checks/rows.h.
struct Extra {
  size_t copied = 0;  // Long messages, which go to the device too.
  size_t hashed = 0;  // Those that packing has to hash.

  Extra operator+(const Extra& more) const { return {copied + more.copied, hashed + more.hashed}; }
};

// Any number of threads may use it at once. None of these fails.
class Rows {
 public:
  virtual RowShape shape() const = 0;

  // Writes rows [first, last), `stride` bytes apart, without their tickets and long messages.
  virtual void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const = 0;

  virtual Extra extra(size_t /*first*/, size_t /*last*/) const { return {}; }

  // For a row that has one.
  virtual const uint8_t* long_message(size_t /*row*/) const { return nullptr; }

 protected:
  ~Rows() = default;
};

}  // namespace k1b
