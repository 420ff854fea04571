// The checks on a call's arguments, made before anything is read or written.
#pragma once

#include "lib/base/error.h"
#include "lib/base/streaming.h"
#include "lib/request/columns.h"

namespace k1b {

class Arguments {
 public:
  explicit Arguments(size_t count) : count_(count) {}

  k1b_in input(const k1b_in& in, size_t item_size) const {
    if (item_size > 0) check_extent(in.base, in.stride, item_size);
    return in;
  }

  // Checks the keys' sizes too. Many languages give an empty array no address.
  k1b_in keys(const k1b_in& keys, const k1b_in& sizes) const {
    input(sizes, sizeof(uint32_t));
    bool all_empty = keys.base == nullptr;
    for (size_t row = 0; all_empty && row < count_; ++row) all_empty = key_size_at(sizes, row) == 0;
    return input(keys, all_empty ? 0 : 65);
  }

  // Items of any length, from offsets[i] to offsets[i + 1].
  void ragged_input(const uint8_t* bytes, const uint64_t* offsets) const {
    if (count_ == 0) return;
    check_extent(offsets, sizeof *offsets, 2 * sizeof *offsets);
    bool ascend = true;
    for (size_t i = 0; i < count_; ++i) {
      prefetch_item(offsets, sizeof *offsets, i + 8 * kRowsAhead);
      ascend &= offsets[i] <= offsets[i + 1];
    }
    require(ascend, K1B_ERROR_BAD_OFFSETS);
    if (offsets[count_] > offsets[0]) check_extent(bytes, 0, offsets[count_]);
  }

  k1b_out optional_output(const k1b_out& out, size_t item_size) const {
    if (out.base != nullptr) {
      require(out.stride >= item_size, K1B_ERROR_SHORT_STRIDE);
      check_extent(out.base, out.stride, item_size);
    }
    return out;
  }

  uint8_t* verdicts(uint8_t* valid) const {
    check_extent(valid, 1, 1);
    return valid;
  }

  static bool rejects(k1b_high_s high_s) {
    require(high_s == K1B_HIGH_S_ACCEPT || high_s == K1B_HIGH_S_REJECT, K1B_ERROR_HIGH_S_RULE);
    return high_s == K1B_HIGH_S_REJECT;
  }

 private:
  void check_extent(const void* base, size_t stride, size_t item_size) const {
    if (count_ == 0) return;
    require(base != nullptr, K1B_ERROR_NULL_POINTER);
    ptrdiff_t extent = 0;
    uintptr_t end = 0;
    require(!__builtin_mul_overflow(count_ - 1, stride, &extent) &&
                !__builtin_add_overflow(extent, item_size, &extent) &&
                !__builtin_add_overflow(reinterpret_cast<uintptr_t>(base), extent, &end),
            K1B_ERROR_SIZE_OVERFLOW);
  }

  size_t count_;
};

}  // namespace k1b
