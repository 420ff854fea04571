// Where results go.
#pragma once

#include <array>
#include <cstring>

#include "k1batch.h"
#include "lib/base/streaming.h"
#include "math/hash/keccak.h"

namespace k1b {

// 04 || x || y
using Key65 = std::array<uint8_t, 65>;

// In the caller's memory, or a batch's.
struct Outputs {
  uint8_t* valid = nullptr;
  k1b_out key = {};
  k1b_out address = {};

  bool wants_key() const { return key.base != nullptr; }
  bool wants_address() const { return address.base != nullptr; }

  [[gnu::always_inline]] void prefetch(size_t row) const {
    if (key.base != nullptr) prefetch_item(key.base, key.stride, row);
    if (address.base != nullptr) prefetch_item(address.base, address.stride, row);
  }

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

}  // namespace k1b
