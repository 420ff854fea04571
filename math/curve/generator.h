// Multiples of the generator G, from a table that spares all doublings. See "The generator's table"
// in docs/mathematics.md.
#pragma once

#include "math/curve/point.h"
#include "math/integers/scalar.h"

namespace k1b {

// A view of the table. Window i holds j * 2^(bits*i) * G for j from 1 to 2^(bits - 1).
struct GeneratorTable {
  static constexpr uint32_t kMinBits = 4;
  static constexpr uint32_t kMaxBits = 20;

  Affine<>* entries;
  uint32_t bits;  // Even, from kMinBits to kMaxBits.

  K1B_INLINE constexpr uint32_t windows() const { return (256 + bits - 1) / bits; }
  K1B_INLINE constexpr uint32_t window_size() const { return 1U << (bits - 1); }

  // The top window holds only what a scalar below 2^255 can reach.
  K1B_INLINE constexpr uint32_t size() const {
    const uint32_t full = windows() - 1;
    return full * window_size() + (1U << (255 - full * bits));
  }

  K1B_INLINE Affine<>& at(uint32_t window, uint32_t j) const {
    K1B_BOUND(j - 1 < window_size());
    K1B_BOUND(window * window_size() + j <= size());
    return entries[window * window_size() + j - 1];
  }

  // Computes a window's first entry.
  K1B_INLINE void fill_first(uint32_t window) const {
    Jacobian<> p = Jacobian<>::from(generator());
    for (uint32_t i = 0; i < window * bits; ++i) p = twice(p);
    at(window, 1) = to_affine(p);
  }

  // Computes any other entry from the first of its window.
  K1B_INLINE void fill_other(uint32_t index) const {
    const uint32_t window = index / window_size();
    const uint32_t j = index % window_size() + 1;
    if (j == 1) return;
    Jacobian<> sum = {};
    for (uint32_t bit = window_size(); bit != 0; bit >>= 1) {
      sum = twice(sum);
      if ((j & bit) == 0) continue;
      sum = j < 2 * bit ? Jacobian<>::from(at(window, 1)) : add_distinct(sum, at(window, 1));
    }
    at(window, j) = to_affine(sum);
  }
};

// k * G, by signed digits from the lowest up. No addition here is exceptional.
template <class Mode, class F = Residue<Mode>>
K1B_INLINE Jacobian<F> times_generator(const Mode& mode, const Scalar& k,
                                       const GeneratorTable& table) {
  const bool negate = is_high(k);
  U256 rest = negate ? (-k).bits : k.bits;
  const uint32_t radix = 1U << table.bits;
  uint32_t carry = 0;
  const F zero = field(0).in(mode);
  Xyzz<F> sum = {zero, zero, zero, zero};
  bool empty = true;
  K1B_NO_UNROLL
  for (uint32_t window = 0; window < table.windows(); ++window) {
    keep_in_step_if_hasty<Mode>();
    const uint32_t value = (rest.word[0] & (radix - 1)) + carry;
    rest = shift_right(rest, table.bits);
    const bool negative = value > table.window_size();
    const uint32_t size = negative ? radix - value : value;
    carry = negative ? 1 : 0;
    if (size == 0) continue;
    const Affine<F> term = with_sign(table.at(window, size).in(mode), negative != negate);
    if (empty) {
      sum = Xyzz<F>::from(term);
    } else {
      sum = add_distinct(sum, term);
    }
    empty = false;
  }
  K1B_BOUND(carry == 0);
  return sum.jacobian();
}

}  // namespace k1b
