// A lone row often finds none of its engine's code in a cache, and waits longer for that than for
// any data. So it fetches the code ahead.
#pragma once

#include "math/portable.h"

namespace k1b::inline K1B_TARGET {

// Linkers put a source file's plain functions before its templates, and so this one before the
// engine. If one does not, only time is lost: a prefetch reads nothing, and cannot fault.
[[maybe_unused]] static void start_of_code() {}

class OwnCode {
 public:
  // About as many as an engine has.
  static constexpr int kLines = 1152;

  K1B_ALWAYS_INLINE void fetch(int lines) {
    _Pragma("GCC unroll 16") for (int i = 0; i < lines; ++i, next_ += 64) __builtin_prefetch(
        reinterpret_cast<const void*>(next_), 0, 2);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  uintptr_t next_ = reinterpret_cast<uintptr_t>(&start_of_code);
};

}  // namespace k1b::inline K1B_TARGET
