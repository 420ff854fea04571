// cpu/lanes/ifma_instructions.h as plain loops.
#pragma once

#include "cpu/scalar/plain_words.h"
#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

struct PlainIfma {
  using OneWord = PlainWords<>;
  static constexpr size_t kLanes = 8;
  using Words [[gnu::vector_size(64)]] = uint64_t;
  using HalfWords [[gnu::vector_size(64)]] = uint32_t;
  __extension__ using Wide = unsigned __int128;

  static constexpr uint64_t kMask = (uint64_t{1} << 52) - 1;

  [[gnu::noinline]] static Words add_low_product(const Words& sum, const Words& a, const Words& b) {
    return sum + (a * b & kMask);
  }

  [[gnu::noinline]] static Words add_high_product(const Words& sum, const Words& a,
                                                  const Words& b) {
    uint64_t high[kLanes];
    for (size_t i = 0; i < kLanes; ++i)
      high[i] = static_cast<uint64_t>(Wide{a[i] & kMask} * (b[i] & kMask) >> 52);
    return sum + std::bit_cast<Words>(high);
  }

  [[gnu::noinline]] static Words narrow_product(const Words& a, const Words& b) {
    return (a & 0xffffffff) * (b & 0xffffffff);
  }

  static Words shift_signed(const Words& a, unsigned bits) {
    using Signed [[gnu::vector_size(64)]] = int64_t;
    return Words(Signed(a) >> bits);
  }

  static uint32_t zeros(const Words& a) {
    uint32_t bits = 0;
    for (size_t i = 0; i < kLanes; ++i) bits |= (a[i] == 0 ? 1U : 0U) << i;
    return bits;
  }

  [[gnu::noinline]] static Words blend(uint32_t lanes, const Words& theirs, Words others) {
    for (size_t i = 0; i < kLanes; ++i) others[i] = (lanes >> i & 1) != 0 ? theirs[i] : others[i];
    return others;
  }

  [[gnu::noinline]] static void transpose(const void* const (&rows)[kLanes], Words (&words)[4]) {
    for (int i = 0; i < 4; ++i) {
      uint64_t column[kLanes];
      for (size_t lane = 0; lane < kLanes; ++lane)
        column[lane] = static_cast<const U256*>(rows[lane])->pair(i);
      words[i] = std::bit_cast<Words>(column);
    }
  }
};

}  // namespace k1b::inline K1B_TARGET
