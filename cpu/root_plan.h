// The chain of math/field.h's square root as single products, for engines that put other work
// between them.
#pragma once

#include "math/field.h"

namespace k1b::inline K1B_TARGET {

struct RootPlan {
  static constexpr int kSteps = 266;
  static constexpr int8_t kSquare = -1;

  // Or else the power to multiply by. Such a step's result is the next power.
  int8_t factor[kSteps];

  static consteval RootPlan build() {
    RootPlan plan = {};
    int step = 0;
    for (int link = 0; link < kRootLinks; ++link) {
      for (int i = 0; i < root_link(link).squares; ++i) plan.factor[step++] = kSquare;
      plan.factor[step++] = static_cast<int8_t>(root_link(link).factor);
    }
    for (int i = 0; i < kLastRootSquares; ++i) plan.factor[step++] = kSquare;
    return plan;
  }
};

inline constexpr RootPlan kRootPlan = RootPlan::build();
static_assert(kRootPlan.factor[RootPlan::kSteps - 1] == RootPlan::kSquare);

}  // namespace k1b::inline K1B_TARGET
