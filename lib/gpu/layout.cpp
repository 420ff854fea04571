#include "lib/gpu/layout.h"

#include <algorithm>

namespace k1b {
namespace {

// What a transaction takes, with its row: a little above the average of Ethereum's.
constexpr size_t kBytesPerRow = 448;

size_t aligned(size_t bytes) { return (bytes + 255) / 256 * 256; }

}  // namespace

size_t Slots::input_bytes() const {
  return aligned(std::max<size_t>(rows * kBytesPerRow, kMaxRowSize + K1B_MAX_MESSAGE_SIZE));
}

size_t Slots::result_bytes() const {
  return aligned(rows * ResultFormat{.has_key = true, .has_address = true}.size());
}

Layout::Layout(size_t budget, uint32_t multiprocessors)
    // Spread over two busy threads, 64 rows give each of a multiprocessor's schedulers one warp.
    // The large slots together hold three times what the GPU works on at once.
    : table_bits(GeneratorTable::kMaxBits),
      small{6, size_t{64} * multiprocessors},
      large{8, size_t{192} * multiprocessors} {
  while (table_bytes() > budget / 5 * 2) table_bits -= 2;
  // Shrink both kinds of slots to fit, keeping whole warps.
  while (device_bytes() > budget) {
    large.rows = std::max<size_t>(large.rows / 32 * 15 / 16, 1) * 32;
    small.rows = std::max<size_t>(large.rows / 32 / 3, 1) * 32;
  }
}

size_t Layout::table_bytes() const {
  return aligned(GeneratorTable{nullptr, table_bits}.size() * sizeof(Affine<U256>));
}

size_t Layout::pinned_bytes() const { return small.pinned_bytes() + large.pinned_bytes(); }

size_t Layout::device_bytes() const {
  return table_bytes() + small.device_bytes() + large.device_bytes();
}

}  // namespace k1b
