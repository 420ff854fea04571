// The small multiples of a key that the ladder adds. See "The table of multiples" in
// docs/mathematics.md.
#pragma once

#include "math/curve/digits.h"
#include "math/curve/point.h"

namespace k1b {

// beta^turns, for 1 or 2 turns, where beta^3 = 1.
K1B_INLINE constexpr Field beta_power(int turns) {
  constexpr U256 kOnce =
      from_hex("7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee");
  constexpr U256 kTwice =
      from_hex("851695d49a83f8ef919bb86153cbcb16630fb68aed0a766a3ec693d68e6afa40");
  return turns == 1 ? field(kOnce) : field(kTwice);
}

// tabulated_multiple(i) * P for each i, all with the same z. Left without it, they are affine
// points of an isomorphic curve. The entries are bare bits, because `tabulate` writes them before
// it is known whether it lost a carry. The table is complete once it has its z.
struct Multiples {
  struct Entry {
    U256 x[3];  // After 0, 1 and 2 turns.
    U256 y;
  };
  Entry entry[kMultipleCount];
  Field z;

  // The digit's multiple, apart from its sign. A zero digit gives some point of the table.
  K1B_INLINE Affine<> operator[](Digit digit) const {
    return {field(entry[digit.index()].x[digit.turns()]), field(entry[digit.index()].y)};
  }

  template <class F>
  K1B_INLINE void set(int index, const Affine<F>& p) {
    entry[index].x[0] = p.x.bits;
    entry[index].y = p.y.bits;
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
  const F slope = c.y - u.y;
  const F other_slope = c.y + u.y;
  const F dx2 = square(dx);
  const F cx = c.x * dx2;
  u.x = u.x * dx2;
  u.y = u.y * (cx - u.x);
  const F both = cx + u.x;
  const F x = square(slope) - both;
  const F other_x = square(other_slope) - both;
  return {{x, slope * (u.x - x) - u.y}, {other_x, other_slope * (u.x - other_x) + u.y}, dx};
}

// Fills the table's entries for a point p of order n, and returns their z.
template <class F>
K1B_INLINE F tabulate(const Affine<F>& p, Multiples& table) {
  constexpr int kStairs = kMultipleCount / 2;
  const auto mode = p.x.mode();

  // Climb from 2p by steps of p and w*p in turn. Each step also gives the point as far below.
  const Jacobian<F> doubled = twice(Jacobian<F>::from(p));
  Affine<F> stair = {doubled.x, doubled.y};
  Affine<F> step = rescale(p, doubled.z);
  table.set(0, stair);
  U256 z_ratio[kStairs];
  K1B_NO_UNROLL
  for (int i = 0; i < kStairs; ++i) {
    keep_in_step_if_hasty<F>();
    if (i > 0) step.x = step.x * beta_power(2 - i % 2).in(mode);
    const SumAndDifference<F> next = add_and_subtract(stair, step);
    stair = next.sum;
    table.set(2 * i + 1, next.sum);
    table.set(2 * i + 2, next.difference);
    z_ratio[i] = next.z_ratio.bits;
  }

  // Walk back down, bring each entry to the last z, and turn it.
  F scale = field(z_ratio[kStairs - 1]).in(mode);
  F scale2 = scale;
  F scale3 = scale;
  K1B_NO_UNROLL
  for (int i = kMultipleCount - 1; i >= 0; --i) {
    keep_in_step_if_hasty<F>();
    Multiples::Entry& entry = table.entry[i];
    Affine<F> point = Affine<>{field(entry.x[0]), field(entry.y)}.in(mode);
    if (i < kMultipleCount - 2) {
      if (i % 2 == 0) {
        if (i / 2 < kStairs - 1) scale = scale * field(z_ratio[i / 2]).in(mode);
        scale2 = square(scale);
        scale3 = scale2 * scale;
      }
      point = {point.x * scale2, point.y * scale3};
      table.set(i, point);
    }
    const F turned = point.x * beta_power(1).in(mode);
    entry.x[1] = turned.bits;
    entry.x[2] = (-(point.x + turned)).bits;
  }
  return scale * doubled.z;
}

}  // namespace k1b
