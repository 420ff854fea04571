// The small multiples of a key that the ladder adds. See "The table of multiples" in
// docs/mathematics.md.
#pragma once

#include "math/curve/digits.h"
#include "math/curve/point.h"

namespace k1b::inline K1B_TARGET {

// beta^turns, for 1 or 2 turns, where beta^3 = 1.
K1B_INLINE constexpr U256 beta_power(int turns) {
  constexpr U256 kOnce =
      from_hex("7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee");
  constexpr U256 kTwice =
      from_hex("851695d49a83f8ef919bb86153cbcb16630fb68aed0a766a3ec693d68e6afa40");
  return turns == 1 ? kOnce : kTwice;
}

// tabulated_multiple(i) * P for each i, all with the same z. Left without it, they are affine
// points of an isomorphic curve.
template <class Stored>
struct Multiples {
  // For each multiple, its x after 0, 1 and 2 turns, and then its y.
  Stored coordinate[4 * kMultipleCount];
  Stored z;

  K1B_INLINE Stored& x(int index, int turns = 0) { return coordinate[4 * index + turns]; }
  K1B_INLINE Stored& y(int index) { return coordinate[4 * index + 3]; }

  // Each row's multiple, apart from its sign. A zero digit gives some point of the table.
  template <class F, class RowDigits>
  K1B_ALWAYS_INLINE Affine<F> at(const F& like, const RowDigits& digit) const {
    return {like.pick(
                digit, [this](Digit d) -> auto& { return coordinate[d.place()]; }),
            like.pick(
                digit, [this](Digit d) -> auto& { return coordinate[d.place() | 3]; })};
  }

  template <class F>
  K1B_INLINE void set(int index, const Affine<F>& p) {
    x(index) = p.x.stored();
    y(index) = p.y.stored();
  }
};

template <class F>
struct SumAndDifference {
  Affine<F> sum, difference;
  F z_ratio;
};

// c + u and c - u for two points with the same z, in 5M + 3S. Also brings u to their z. Needs
// c.x != u.x.
template <class F>
K1B_INLINE SumAndDifference<F> add_and_subtract(const Affine<F>& c, Affine<F>& u) {
  const F dx = c.x - u.x;
  const auto slope = c.y - u.y;
  const auto other_slope = c.y + u.y;
  const F dx2 = square(dx);
  const auto cx = c.x * dx2;
  const auto ux = u.x * dx2;
  const auto uy = u.y * (cx - ux);
  const auto both = cx + ux;
  const F x = square(slope) - both;
  const F other_x = square(other_slope) - both;
  u = {ux, uy};
  return {{x, slope * (ux - x) - uy}, {other_x, other_slope * (ux - other_x) + uy}, dx};
}

// Fills the table's entries for a point p of order n. Returns their z, which completes it.
template <class F>
K1B_INLINE F tabulate(const Affine<F>& p, Multiples<typename F::Stored>& table) {
  constexpr int kStairs = kMultipleCount / 2;
  const F& like = p.x;

  // Climb from 2p by steps of p and w*p in turn. Each step also gives the point as far below.
  const Jacobian<F> doubled = twice(Jacobian<F>::from(p));
  Affine<F> stair = {doubled.x, doubled.y};
  Affine<F> step = rescale(p, doubled.z);
  table.set(0, stair);
  typename F::Stored z_ratio[kStairs];
  K1B_NO_UNROLL
  for (int i = 0; i < kStairs; ++i) {
    like.keep_in_step();
    if (i > 0) step.x = step.x * like.from(beta_power(2 - i % 2));
    const SumAndDifference<F> next = add_and_subtract(stair, step);
    stair = next.sum;
    table.set(2 * i + 1, next.sum);
    table.set(2 * i + 2, next.difference);
    z_ratio[i] = next.z_ratio.stored();
  }

  // Walk back down, bring each entry to the last z, and turn it.
  F scale = like.from(z_ratio[kStairs - 1]);
  F scale2 = scale;
  F scale3 = scale;
  K1B_NO_UNROLL
  for (int i = kMultipleCount - 1; i >= 0; --i) {
    like.keep_in_step();
    Affine<F> point = {like.from(table.x(i)), like.from(table.y(i))};
    if (i < kMultipleCount - 2) {
      if (i % 2 == 0) {
        if (i / 2 < kStairs - 1) scale = scale * like.from(z_ratio[i / 2]);
        scale2 = square(scale);
        scale3 = scale2 * scale;
      }
      point = {point.x * scale2, point.y * scale3};
      table.set(i, point);
    }
    const F turned = point.x * like.from(beta_power(1));
    const F turned_twice = -(point.x + turned);
    table.x(i, 1) = turned.stored();
    table.x(i, 2) = turned_twice.stored();
  }
  return scale * doubled.z;
}

}  // namespace k1b::inline K1B_TARGET
