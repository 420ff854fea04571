// Builds the generator's table, one window to a lane. See "The generator's table" in
// docs/mathematics.md.
#pragma once

#include "cpu/engine.h"
#include "cpu/lanes/lanes.h"
#include "math/curve/generator.h"

namespace k1b::inline K1B_TARGET {

template <class F>
GeneratorTable view_of(const cpu::Table& table) {
  constexpr uint32_t kBits = cpu::table_bits(F::kLanes);
  static_assert(sizeof table >= GeneratorTable{nullptr, kBits}.size() * sizeof(Affine<U256>));
  return {reinterpret_cast<Affine<U256>*>(const_cast<cpu::Table*>(&table)), kBits};
}

template <class F>
class TableBuilder {
 public:
  void build(const GeneratorTable& table) {
    const Affine<F> g = {F::from(generator().x), F::from(generator().y)};
    Jacobian<F> power = Jacobian<F>::from(g);
    points_[0] = power;
    for (uint32_t first = 0; first < table.windows(); first += F::kLanes) {
      for (uint32_t lane = 0; lane < F::kLanes; ++lane) {
        blend(points_[0], !MaskOf<F>::of_bits((1U << lane) - 1), power);
        for (uint32_t bit = 0; bit < table.bits; ++bit) power = twice(power);
      }
      fill_windows(table, first);
    }
  }

  // As invert_together asks for them.
  static bool has(uint32_t /*i*/) { return true; }
  const F& of(uint32_t i) const { return points_[i].z; }
  F& inverse_of(uint32_t i) const { return inverses_[i]; }

 private:
  // So many entries of each window share an inversion.
  static constexpr uint32_t kRun = 64;

  // Needs the windows' first entries in points_[0].
  void fill_windows(const GeneratorTable& table, uint32_t first) {
    invert_together(*this, 1, F::from({1}));
    const Affine<F> step = affine(0);
    Jacobian<F> sum = points_[0];
    for (uint32_t start = 0; start < table.window_size(); start += kRun) {
      for (uint32_t i = 0; i < kRun; ++i) {
        points_[i] = sum;
        sum = start + i == 0 ? twice(sum) : add_distinct(sum, step);
      }
      invert_together(*this, kRun, F::from({1}));
      for (uint32_t i = 0; i < kRun; ++i) store(table, first, start + i, affine(i));
    }
  }

  Affine<F> affine(uint32_t i) const {
    return rescale(Affine<F>{points_[i].x, points_[i].y}, inverses_[i]);
  }

  static void store(const GeneratorTable& table, uint32_t first, uint32_t place,
                    const Affine<F>& p) {
    const auto x = p.x.canonical();
    const auto y = p.y.canonical();
    for (uint32_t lane = 0; lane < F::kLanes; ++lane) {
      const uint32_t index = (first + lane) * table.window_size() + place;
      if (index < table.size()) table.entries[index] = {x.of[lane], y.of[lane]};
    }
  }

  Jacobian<F> points_[kRun];
  mutable F inverses_[kRun];
};

}  // namespace k1b::inline K1B_TARGET
