// The CPU's integers, as math/integers/uint.h asks for them: for one row, in words of 64 bits.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

class WideWords {
 public:
  template <int N>
  static K1B_ALWAYS_INLINE uint32_t add_to(Uint<N>& r, const Uint<N>& a) {
    Wide sum = 0;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < N / 2; ++i) {
      sum = (sum >> 64) + r.pair(i) + a.pair(i);
      put(r, i, sum);
    }
    return static_cast<uint32_t>(sum >> 64);
  }

  template <int N>
  static K1B_ALWAYS_INLINE uint32_t subtract_from(Uint<N>& r, const Uint<N>& a) {
    Wide difference = 0;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < N / 2; ++i) {
      difference = Wide{r.pair(i)} - a.pair(i) - (difference >> 127);
      put(r, i, difference);
    }
    return static_cast<uint32_t>(difference >> 64);
  }

  template <int N>
  static K1B_ALWAYS_INLINE U512 product(const U256& a, const Uint<N>& b) {
    U512 r = {};
    K1B_ALWAYS_UNROLL
    for (int j = 0; 2 * j < N; ++j) {
      Wide sum = 0;
      K1B_ALWAYS_UNROLL
      for (int i = 0; i < 4; ++i) {
        sum = Wide{a.pair(i)} * b.pair(j) + r.pair(i + j) + (sum >> 64);
        put(r, i + j, sum);
      }
      put(r, j + 4, sum >> 64);
    }
    return r;
  }

 private:
  __extension__ using Wide = unsigned __int128;

  // Stores the low half as words 2i and 2i + 1.
  template <int N>
  static K1B_ALWAYS_INLINE void put(Uint<N>& r, int i, Wide value) {
    r.set_pair(i, static_cast<uint64_t>(value));
  }
};

}  // namespace k1b::inline K1B_TARGET
