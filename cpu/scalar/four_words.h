// Four words that are copied one by one. A compiler's own copy takes 16 bytes at once, and so
// stalls on a value that was just stored.
#pragma once

#include "math/portable.h"

namespace k1b::inline K1B_TARGET {

template <class Word>
struct FourWords {
  Word word[4];

  FourWords() = default;
  K1B_ALWAYS_INLINE FourWords(Word w0, Word w1, Word w2, Word w3) : word{w0, w1, w2, w3} {}
  K1B_ALWAYS_INLINE FourWords(const FourWords& a)
      : word{a.word[0], a.word[1], a.word[2], a.word[3]} {}

  // NOLINTNEXTLINE(*-self-assignment,cert-oop54-cpp)
  K1B_ALWAYS_INLINE FourWords& operator=(const FourWords& a) {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 4; ++i) word[i] = a.word[i];
    return *this;
  }
};

}  // namespace k1b::inline K1B_TARGET
