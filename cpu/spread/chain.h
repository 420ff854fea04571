// The chain: every 2^i * P, each two vector products after the one before. It needs neither the
// scalar nor P's y, so a spare lane finds that meanwhile. See "One row across the lanes" in
// docs/mathematics.md.
#pragma once

#include "cpu/root_plan.h"
#include "cpu/spread/vector.h"
#include "math/curve/multiples.h"

namespace k1b::inline K1B_TARGET {

// A link's lanes. Its point is (X : Y*y : Z), where y is P's. X is there after 0, 1 and 2 turns.
struct Link {
  static constexpr size_t kY = 0, kZ = 2, kT = 3, kX = 4, kRoot = 7;

  // Those of P itself. Any scale but 0 will do. One with no pattern keeps patterns, and so lost
  // carries, out of the limbs.
  template <class F>
  static void write_first(const F& x, const F& scale, F (&lanes)[8]) {
    const F g = y_squared(x);
    lanes[kY] = lanes[kY + 1] = lanes[kZ] = g * scale;
    lanes[kT] = x.from({63}) * scale;
    lanes[kX] = x * lanes[kZ];
    lanes[kX + 1] = lanes[kX] * x.from(beta_power(1));
    lanes[kX + 2] = -(lanes[kX] + lanes[kX + 1]);
    lanes[kRoot] = g;
  }
};

// The link of twice a link's point. With u = Y^2 and w = Z*T:
//
//   X' = 6(u - w)*XY     Y' = 4u(u + w) - (u - w)^2     Z' = 24u*YZ     T' = 24u*YT
//
// Its two products are multiply(a, b, lanes), which must be a quick_product but for the last lane.
template <class Carries, class Multiply>
K1B_ALWAYS_INLINE auto double_link(const typename Carries::Field& link, Carries& carries,
                                   Multiply multiply) {
  const auto own = Carries::Factors::from(link);

  // u, w, YZ, YT, XY, XY, XY
  const auto first =
      multiply(permuted<0, 2, 0, 0, 0, 0, 0, 7>(own), permuted<0, 3, 2, 3, 4, 5, 6, 7>(own), 0b01);
  const auto u = permuted<0, 0, 0, 0, 0, 0, 0, 7>(first);
  const auto w = permuted<1, 1, 1, 1, 1, 1, 1, 1>(first);
  const auto next_door = permuted<1, 0, 3, 2, 5, 4, 7, 6>(first);
  const auto left = choose(0b0111'0001, u - w, u);
  const auto right =
      choose(0b01, first - next_door,
             shifted<0, 2, 3, 3, 1, 1, 1, 0>(choose(0b10, first + next_door, first)));

  // (u - w)^2, 4u(u + w), and a third each of Z', T', X', X', X'
  const auto second = multiply(carries.to_factor(left), carries.to_factor(right), 0b10);
  return carries.to_field(choose(0b01, permuted<1, 0, 3, 2, 5, 4, 7, 6>(second) - second,
                                 choose(0b0111'1100, second + second + second, second)));
}

// The root takes two of its steps in each doubling, and no term needs as many doublings.
constexpr int kDoublings = RootPlan::kSteps / 2;

template <class Carries>
struct Links {
  typename Carries::Field of[kDoublings + 2];  // The last is infinity.
  typename Carries::Factors root_powers[kRootLinks + 1];
};

template <class Carries>
class Chain {
 public:
  using Field = typename Carries::Field;
  using Factors = typename Carries::Factors;

  K1B_ALWAYS_INLINE Chain(Links<Carries>& links, const Field& first) : links_(links), link_(first) {
    links.of[0] = first;
    links.root_powers[0] = Factors::from(first);
    links.of[kDoublings + 1] = choose(1U << Link::kY, Field::from({1}), Field::from({0}));
  }

  // Doubles for as long as some other work goes on, a step of it each time. The products leave the
  // CPU's scalar units idle, so that work costs little.
  template <class Step>
  K1B_ALWAYS_INLINE void run_while(Step step) {
    while (step_ < RootPlan::kSteps && step()) {
      link_ = double_link(link_, carries_,
                          [this](const Factors& a, const Factors& b, uint32_t lanes)
                              K1B_INLINE_LAMBDA { return multiply(a, b, lanes); });
      links_.of[step_ / 2] = link_;
    }
  }

  K1B_ALWAYS_INLINE bool has_lost_a_carry() const { return carries_.any(); }

 private:
  // Both factors have the root's value so far in their last lane.
  K1B_ALWAYS_INLINE auto multiply(Factors a, const Factors& b, uint32_t lanes) {
    const int8_t factor = kRootPlan.factor[step_++];
    if (has_new_power_) [[unlikely]]
      links_.root_powers[++root_link_] = b;
    has_new_power_ = factor != RootPlan::kSquare;
    if (has_new_power_) [[unlikely]]
      a = choose(1U << Link::kRoot, links_.root_powers[factor], a);
    return quick_product(a, b, lanes);
  }

  Links<Carries>& links_;
  Field link_;
  Carries carries_;
  int step_ = 0;
  int root_link_ = 0;
  bool has_new_power_ = false;
};

}  // namespace k1b::inline K1B_TARGET
