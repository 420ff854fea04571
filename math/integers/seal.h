// A byte that changes if any one bit of some values does. Values that wait in memory carry one,
// since most cards have no ECC.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

class Seal {
 public:
  K1B_INLINE Seal& operator<<(uint32_t word) {
    sum_ ^= word;
    return *this;
  }

  template <int N>
  K1B_INLINE Seal& operator<<(const uint32_t (&words)[N]) {
    K1B_UNROLL
    for (const uint32_t word : words) sum_ ^= word;
    return *this;
  }

  // By value, which loads it in two instructions and not eight.
  K1B_INLINE Seal& operator<<(U256 value) { return *this << value.word; }

  K1B_INLINE uint8_t byte() const {
    const uint32_t half = sum_ ^ sum_ >> 16;
    return static_cast<uint8_t>(half ^ half >> 8);
  }

 private:
  uint32_t sum_ = 0;
};

}  // namespace k1b::inline K1B_TARGET
