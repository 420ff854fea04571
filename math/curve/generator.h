// Multiples of the generator G, from a table that spares all doublings. See "The generator's table"
// in docs/mathematics.md.
#pragma once

#include "math/curve/point.h"
#include "math/integers/scalar.h"

namespace k1b::inline K1B_TARGET {

// A view of the table. Window i holds j * 2^(bits*i) * G for j from 1 to 2^(bits - 1).
struct GeneratorTable {
  static constexpr uint32_t kMinBits = 4;
  static constexpr uint32_t kMaxBits = 20;

  Affine<U256>* entries;
  uint32_t bits;  // From kMinBits to kMaxBits: even, or 13.

  K1B_INLINE constexpr uint32_t windows() const { return (256 + bits - 1) / bits; }
  K1B_INLINE constexpr uint32_t window_size() const { return 1U << (bits - 1); }

  // The top window holds only what a scalar below 2^255 can reach.
  K1B_INLINE constexpr uint32_t size() const {
    const uint32_t full = windows() - 1;
    return full * window_size() + (1U << (255 - full * bits));
  }

  K1B_INLINE Affine<U256>& at(uint32_t window, uint32_t j) const {
    K1B_BOUND(j - 1 < window_size());
    K1B_BOUND(window * window_size() + j <= size());
    return entries[window * window_size() + j - 1];
  }
};

// A signed digit: 0, or plus or minus entry `size` of its window.
struct WindowDigit {
  uint32_t size;
  bool negative;

  K1B_INLINE bool is_zero() const { return size == 0; }
  K1B_INLINE bool is_negative() const { return negative; }

  // A zero digit gives some entry.
  K1B_INLINE const Affine<U256>& in(const GeneratorTable& table, uint32_t window) const {
    return table.at(window, size == 0 ? 1 : size);
  }
};

// A scalar's digits, from the lowest up. One above n/2 has those of its negative, negated.
class WindowDigits {
 public:
  template <class I>
  K1B_INLINE explicit WindowDigits(const Scalar<I>& k)
      : negate_(is_high(k.bits)), rest_(negate_ ? (-k).bits : k.bits) {}

  K1B_INLINE WindowDigit next(const GeneratorTable& table) {
    const uint32_t radix = 1U << table.bits;
    const uint32_t value = (rest_.word[0] & (radix - 1)) + carry_;
    rest_ = shift_right(rest_, table.bits);
    const bool negative = value > table.window_size();
    carry_ = negative ? 1 : 0;
    return {negative ? radix - value : value, negative != negate_};
  }

 private:
  bool negate_;
  uint32_t carry_ = 0;
  U256 rest_;
};

// k * G, from each row's WindowDigits of k. No addition here is exceptional.
template <class F, class RowDigits>
K1B_INLINE Jacobian<F> times_generator(const F& like, RowDigits digits,
                                       const GeneratorTable& table) {
  Xyzz<F> sum = Xyzz<F>::infinity(like);
  const auto add_window = [&](uint32_t window, MaskOf<F> empty) K1B_INLINE_LAMBDA {
    const auto digit = digits.next(table);
    if (!any(!digit.is_zero())) return empty;
    const Affine<F> term = {
        like.pick(
            digit, [&](WindowDigit d) -> auto& { return d.in(table, window).x; }),
        like.pick(
            digit, [&](WindowDigit d) -> auto& { return d.in(table, window).y; })};
    add_term(sum, empty, with_sign(term, digit.is_negative()), !digit.is_zero());
    return empty;
  };
  // Nearly every sum starts with the first window. The rest then need no test for an empty one.
  uint32_t window = 0;
  K1B_NO_UNROLL
  for (MaskOf<F> empty = true; any(empty) && window < table.windows(); ++window) {
    empty = add_window(window, empty);
  }
  K1B_NO_UNROLL
  for (; window < table.windows(); ++window) {
    like.keep_in_step();
    add_window(window, false);
  }
  return sum.jacobian();
}

}  // namespace k1b::inline K1B_TARGET
