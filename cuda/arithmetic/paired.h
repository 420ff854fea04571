// The ladder for a pair of threads. It takes a third less time, and twice the threads.
#pragma once

#include "cuda/arithmetic/pair.h"
#include "math/curve/ladder.h"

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
  const Digit first = digits.at[high - 1];
  Jacobian<F> sum = start_of_ladder(mode, first, table);
  bool empty = first.is_zero();
  Digit next = digits.down_to(low, high - 2);
  K1B_NO_UNROLL
  for (int i = high - 2; i >= 0; --i) {
    const Digit digit = next;
    next = digits.down_to(low, i - 1);
    Affine<F> term = table[digit].in(mode);
    K1B_NO_UNROLL
    for (int bit = 0; bit < 3; ++bit) sum = twice(pair, sum);
    if (i < low) continue;
    term = with_sign(term, digit.is_negative());
    const Jacobian<F> added = add_distinct(pair, sum, term);
    if (digit.is_zero()) continue;
    sum = empty ? Jacobian<F>::from(term) : added;
    empty = false;
  }
  sum.z = sum.z * table.z.in(mode);
  pair.share_losses(mode);
  return sum;
}

}  // namespace k1b
