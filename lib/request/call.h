// One batch call, in the form that both backends take.
#pragma once

#include <array>
#include <cstring>

#include "cuda/kernels/results.h"
#include "lib/base/error.h"

namespace k1b {

// 04 || x || y
using Key65 = std::array<uint8_t, 65>;

// Where a call's results go, in the caller's memory.
struct Outputs {
  uint8_t* valid;
  k1b_out key = {};
  k1b_out address = {};

  ResultFormat format() const { return {key.base != nullptr, address.base != nullptr}; }

  // Stores a valid row's results. Each of `xy` and `address20` is read only if it is wanted.
  void accept(size_t row, const uint8_t* xy, const void* address20) const {
    valid[row] = 1;
    if (key.base != nullptr) {
      *at(key, row) = 4;
      std::memcpy(at(key, row) + 1, xy, 64);
    }
    if (address.base != nullptr) std::memcpy(at(address, row), address20, sizeof(Address));
  }

  void reject(size_t row) const {
    valid[row] = 0;
    if (key.base != nullptr) std::memset(at(key, row), 0, sizeof(Key65));
    if (address.base != nullptr) std::memset(at(address, row), 0, sizeof(Address));
  }

 private:
  static uint8_t* at(const k1b_out& out, size_t row) {
    return static_cast<uint8_t*>(out.base) + row * out.stride;
  }
};

// The inputs of one of the four checks. columns.h has the four.
class Columns {
 public:
  // The bytes that a row takes on its way to the device: a multiple of 16.
  virtual size_t row_size() const = 0;

  // Copies rows [first, last) to `destination`, in the form of cuda/checks/rows.h.
  virtual void pack(size_t first, size_t last, Ticket ticket, uint8_t* destination) const = 0;

  // libsecp256k1's verdict on a row, and for recovery its key.
  virtual bool judge(size_t row, const Rules& rules, Key65& key) const = 0;

 protected:
  ~Columns() = default;
};

struct Call {
  size_t count;
  Rules rules;
  const Columns& columns;
  Outputs outputs;
};

// The checks on a call's arguments, made before anything is read or written.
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
    for (size_t row = 0; all_empty && row < count_; ++row) {
      uint32_t size = 0;
      std::memcpy(&size, static_cast<const uint8_t*>(sizes.base) + row * sizes.stride, sizeof size);
      all_empty = size == 0;
    }
    return input(keys, all_empty ? 0 : 65);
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
