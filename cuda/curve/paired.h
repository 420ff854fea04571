// The ladder for a pair of threads. It takes a third less time, and twice the threads.
#pragma once

#include "cuda/arithmetic/pair.h"
#include "cuda/curve/multiples.h"

namespace k1b {

// twice(p), in the time of 2M + 2S.
template <class F>
K1B_INLINE Jacobian<F> twice(const Pair& pair, const Jacobian<F>& p) {
  const auto [xx, yy] = pair.squares(p.x, p.y);
  const F slope = xx + half(xx);
  const auto [xyy, z] = pair.products(p.x, yy, p.z, p.y);
  const auto [slope2, yyyy] = pair.squares(slope, yy);
  const F x = slope2 - xyy - xyy;
  return {x, slope * (xyy - x) - yyyy, z};
}

// add_distinct(p, q), in the time of 5M + 1S.
template <class F>
K1B_INLINE Jacobian<F> add_distinct(const Pair& pair, const Jacobian<F>& p, const Affine<F>& q) {
  const auto [zz, yz] = pair.products(p.z, p.z, q.y, p.z);
  const auto [level_x, level_y] = pair.products(q.x, zz, yz, zz);
  const F dx = level_x - p.x;
  const F dy = level_y - p.y;
  const auto [dx2, dy2] = pair.squares(dx, dy);
  const auto [dx3, v] = pair.products(dx, dx2, p.x, dx2);
  const F x = dy2 - dx3 - v - v;
  const auto [rise, fall] = pair.products(dy, v - x, p.y, dx3);
  return {x, rise - fall, p.z * dx};
}

// ladder(), for a pair. The rows of a warp must make the same exchanges, so an empty sum is doubled
// too, which leaves it zeros, and an addition that a row does not need is computed and dropped.
template <class Mode, class F = Residue<Mode>>
K1B_INLINE Jacobian<F> ladder(const Pair& pair, const Mode& mode, const Digits& digits, int low,
                              int high, const Multiples& table) {
  RunningSum<F> sum(mode);
  Digit digit = digits.at[high - 1];
  if (!digit.is_zero()) sum.add(table[digit].in(mode), digit.is_negative());
  Digit next = high - 1 > low ? digits.at[high - 2] : Digit{};
  K1B_NO_UNROLL
  for (int i = high - 2; i >= 0; --i) {
    digit = next;
    next = i > low ? digits.at[i - 1] : Digit{};
    Affine<F> term = table[digit].in(mode);
    K1B_NO_UNROLL
    for (int bit = 0; bit < 3; ++bit) sum.point = twice(pair, sum.point);
    if (i < low) continue;
    if (digit.is_negative()) term.y = -term.y;
    const Jacobian<F> added = add_distinct(pair, sum.point, term);
    if (digit.is_zero()) continue;
    sum.point = sum.empty ? Jacobian<F>::from(term) : added;
    sum.empty = false;
  }
  sum.point.z = sum.point.z * table.z.in(mode);
  pair.share_losses(mode);
  return sum.point;
}

}  // namespace k1b
