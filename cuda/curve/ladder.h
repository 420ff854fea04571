// A multiple of a key: the loop where most of the time goes.
#pragma once

#include "cuda/curve/multiples.h"

namespace k1b {

// The sum of digits[i] * 8^i * P over low <= i < high, where `table` has the multiples of a point P
// of order n. No addition here is exceptional: see "The ladder" in docs/mathematics.md.
template <class Mode>
K1B_INLINE Jacobian<Residue<Mode>> ladder(const Mode& mode, const Digits& digits, int low, int high,
                                          const Multiples& table) {
  RunningSum<Residue<Mode>> sum(mode);
  Digit next = digits.at[high - 1];
  K1B_NO_UNROLL
  for (int i = high - 1; i >= 0; --i) {
    keep_in_step_if_hasty<Mode>();
    // Both loads are issued early, so that the doublings hide them.
    const Digit digit = next;
    next = i > low ? digits.at[i - 1] : Digit{};
    const Affine<Residue<Mode>> term = table[digit].in(mode);
    if (!sum.empty) {
      K1B_NO_UNROLL
      for (int bit = 0; bit < 3; ++bit) sum.point = twice(sum.point);
    }
    if (!digit.is_zero()) sum.add(term, digit.is_negative());
  }
  return {sum.point.x, sum.point.y, sum.point.z * table.z.in(mode)};
}

}  // namespace k1b
