// What becomes of a row.
#pragma once

#include <cstdint>

namespace k1b::inline K1B_TARGET {

// The first two differ in all six bits. The host takes any other value for kDamaged.
enum class Outcome : uint32_t {
  kValid = 0b101010,
  kInvalid = 0b010101,
  kDamaged = 0,  // The hardware is at fault, and the row has no verdict.
};

}  // namespace k1b::inline K1B_TARGET
