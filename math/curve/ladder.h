// A multiple of a key: the loop where most of the time goes.
#pragma once

#include "math/curve/multiples.h"

namespace k1b {

// The digit's multiple on the table's curve. A zero digit gives infinity, as zeros.
template <class Mode, class F = Residue<Mode>>
K1B_INLINE Jacobian<F> start_of_ladder(const Mode& mode, Digit digit, const Multiples& table) {
  Jacobian<F> start = Jacobian<F>::from(with_sign(table[digit].in(mode), digit.is_negative()));
  if (digit.is_zero()) start = Jacobian<>{}.in(mode);
  return start;
}

// The sum of digits[i] * 8^i * P over low <= i < high, where `table` has the multiples of a point P
// of order n. No addition here is exceptional: see "The ladder" in docs/mathematics.md.
template <class Mode, class F = Residue<Mode>>
K1B_INLINE Jacobian<F> ladder(const Mode& mode, const Digits& digits, int low, int high,
                              const Multiples& table) {
  int top = high - 1;
  while (top >= 0 && digits.down_to(low, top).is_zero()) --top;
  Jacobian<F> sum = start_of_ladder(mode, digits.down_to(low, top), table);
  Digit next = digits.down_to(low, top - 1);
  K1B_NO_UNROLL
  for (int i = high - 2; i >= 0; --i) {
    keep_in_step_if_hasty<Mode>();
    if (i >= top) continue;
    // Both loads are issued early, so that the doublings hide them.
    const Digit digit = next;
    next = digits.down_to(low, i - 1);
    const Affine<F> term = table[digit].in(mode);
    K1B_NO_UNROLL
    for (int bit = 0; bit < 3; ++bit) sum = twice(sum);
    if (!digit.is_zero()) sum = add_distinct(sum, with_sign(term, digit.is_negative()));
  }
  return {sum.x, sum.y, sum.z * table.z.in(mode)};
}

}  // namespace k1b
