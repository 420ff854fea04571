// The CPU's engines by their numbers in k1batch.h, which are not their order.
#pragma once

#include <algorithm>
#include <array>

#include "k1batch.h"

namespace k1b {

// From the slowest to the fastest.
inline constexpr std::array<k1b_engine, 5> kEngines = {
    K1B_ENGINE_LIBSECP256K1, K1B_ENGINE_SCALAR, K1B_ENGINE_AVX2, K1B_ENGINE_IFMA, K1B_ENGINE_BEST};

// Whether a config with this max_cpu_engine allows the engine.
constexpr bool allows(k1b_engine most, k1b_engine engine) {
  return std::ranges::find(kEngines, engine) <= std::ranges::find(kEngines, most);
}

}  // namespace k1b
