// What becomes of a row.
#pragma once

#include <cstdint>

namespace k1b {

// The first two differ in all six bits. The host takes any other value for kDamaged.
enum class Outcome : uint32_t {
  kValid = 0b101010,
  kInvalid = 0b010101,
  kDamaged = 0,  // The device is at fault, and the row has no verdict.
};

// The rare, slower paths that a row took: 1 for each. No verdict depends on them.
struct Detours {
  uint8_t redone;       // Hasty arithmetic lost a carry, and exact arithmetic repeated the work.
  uint8_t square_root;  // The chord's equation did not cover it.
};

}  // namespace k1b
