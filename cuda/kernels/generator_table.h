// Builds the generator's table, one entry to a thread. See "The generator's table" in
// docs/mathematics.md.
#pragma once

#include "cuda/arithmetic/field.h"
#include "math/curve/generator.h"

namespace k1b {

K1B_INLINE Affine<Field> field(const Affine<U256>& p) { return {field(p.x), field(p.y)}; }

// Needs p not to be infinity.
K1B_INLINE Affine<U256> to_entry(const Jacobian<Field>& p) {
  K1B_BOUND(!is_infinity(p));
  const Affine<Field> affine = rescale(Affine<Field>{p.x, p.y}, inverse(p.z));
  return {affine.x.bits, affine.y.bits};
}

// Computes a window's first entry.
K1B_INLINE void fill_first(const GeneratorTable& table, uint32_t window) {
  Jacobian<Field> p = Jacobian<Field>::from(field(generator()));
  for (uint32_t i = 0; i < window * table.bits; ++i) p = twice(p);
  table.at(window, 1) = to_entry(p);
}

// Computes any other entry from the first of its window.
K1B_INLINE void fill_other(const GeneratorTable& table, uint32_t index) {
  const uint32_t window = index / table.window_size();
  const uint32_t j = index % table.window_size() + 1;
  if (j == 1) return;
  Jacobian<Field> sum = {};
  bool empty = true;
  for (uint32_t bit = table.window_size(); bit != 0; bit >>= 1) {
    sum = twice(sum);
    add_term(sum, empty, field(table.at(window, 1)), (j & bit) != 0);
  }
  table.at(window, j) = to_entry(sum);
}

}  // namespace k1b
