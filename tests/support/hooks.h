// The tests' side of the hooks in math/portable.h. A broken bound ends the program.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace k1b::test {

// Set while a test feeds the device code stale memory on purpose.
inline std::atomic<bool> bounds_may_break = false;

using Strike = std::function<void(uint8_t* value, size_t size)>;

// For the engines' code that this thread runs itself.
struct Hooks {
  int64_t live_values = 0;  // So far.
  int64_t strike_at = -1;   // The number of the one that `strike` gets.
  const Strike* strike = nullptr;
  bool self_checks = true;
};
inline thread_local constinit Hooks hooks;

}  // namespace k1b::test
