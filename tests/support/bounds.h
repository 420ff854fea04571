// The tests' side of K1B_BOUND (cuda/arithmetic/portable.h): a broken bound ends the program.
#pragma once

#include <atomic>

namespace k1b::test {

// Set while a test feeds the device code stale memory on purpose.
inline std::atomic<bool> bounds_may_break = false;

}  // namespace k1b::test
