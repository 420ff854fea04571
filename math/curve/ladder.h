// A multiple of a key: the loop where most of the time goes.
#pragma once

#include "math/curve/multiples.h"

namespace k1b::inline K1B_TARGET {

struct Nothing {
  K1B_ALWAYS_INLINE void operator()() const {}
};

// The sum of digits[i] * 8^i * P over low <= i < high, where `table` has the multiples of a point P
// of order n. No addition here is exceptional: see "The ladder" in docs/mathematics.md.
//
// Until a row meets a digit that is not zero its sum is empty, and the point in its place is
// unused.
//
// Each formula's products mostly wait for each other. `meanwhile` is called between formulas, for
// other work that can fill those gaps.
template <class F, class RowDigits, class Meanwhile = Nothing>
K1B_INLINE Jacobian<F> ladder(const F& like, const RowDigits& digits, int low, int high,
                              const Multiples<typename F::Stored>& table,
                              Meanwhile meanwhile = {}) {
  const auto first = digits.down_to(low, high - 1);
  Jacobian<F> sum = Jacobian<F>::from(with_sign(table.at(like, first), first.is_negative()));
  MaskOf<F> empty = first.is_zero();
  auto next = digits.down_to(low, high - 2);
  K1B_NO_UNROLL
  for (int i = high - 2; i >= 0; --i) {
    like.keep_in_step();
    // Both loads are issued early, so that the doublings hide them.
    const auto digit = next;
    next = digits.down_to(low, i - 1);
    const Affine<F> term = table.at(like, digit);
    K1B_NO_UNROLL
    for (int bit = 0; bit < 3; ++bit) {
      meanwhile();
      sum = twice(sum);
    }
    meanwhile();
    if (i >= low) add_term(sum, empty, with_sign(term, digit.is_negative()), !digit.is_zero());
  }
  sum.z = sum.z * like.from(table.z);
  update(sum, empty, [&] { return Jacobian<F>::infinity(like); });
  return sum;
}

}  // namespace k1b::inline K1B_TARGET
