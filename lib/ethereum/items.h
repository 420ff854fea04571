// The transactions or authorizations of a call, in the caller's memory.
#pragma once

#include <algorithm>

#include "math/ethereum/rlp.h"

namespace k1b::ethereum {

// Each lies anywhere, or else all lie end to end, between offsets.
struct Items {
  const Bytes* scattered = nullptr;
  const uint8_t* bytes = nullptr;
  const uint64_t* offsets = nullptr;
  uint64_t start = 0, end = 0;    // The first offset and the last, as they were checked.
  size_t blank_above = SIZE_MAX;  // Items that are longer read as empty.

  // Never outside those two offsets, even if the caller changes the others.
  Bytes operator[](size_t row) const {
    const Bytes item = scattered != nullptr ? scattered[row] : between_offsets(row);
    return item.size > blank_above ? Bytes{} : item;
  }

  // Quicker, and only for planning.
  size_t size_at(size_t row) const {
    const size_t size =
        scattered != nullptr ? scattered[row].size : offsets[row + 1] - offsets[row];
    return size > blank_above ? 0 : size;
  }

 private:
  Bytes between_offsets(size_t row) const {
    const volatile uint64_t* once = offsets + row;
    const uint64_t first = std::clamp(uint64_t{once[0]}, start, end);
    const uint64_t last = std::clamp(uint64_t{once[1]}, first, end);
    return first == last ? Bytes{} : Bytes{bytes + first, last - first};
  }
};

}  // namespace k1b::ethereum
