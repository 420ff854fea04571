// Builds the generator's table, for all of the CPU's engines. See "The generator's table" in
// docs/mathematics.md.
#pragma once

#include "cpu/engine.h"
#include "math/curve/generator.h"

namespace k1b::inline K1B_TARGET {

template <class F>
class TableBuilder {
 public:
  explicit TableBuilder(const GeneratorTable& table) : table_(table) {}

  void build() {
    Jacobian<F> power = Jacobian<F>::from({F::from(generator().x), F::from(generator().y)});
    for (window_ = 0; window_ < table_.windows(); ++window_) {
      const uint32_t left = table_.size() - window_ * table_.window_size();
      const uint32_t size = left < table_.window_size() ? left : table_.window_size();
      put_powers(power, static_cast<uint32_t>(std::bit_width(size)));
      for (uint32_t high = 2; high < size; high *= 2) {
        for (uint32_t low = 1; low < high; low += kRun)
          put_sums(high, low, high - low < kRun ? high - low : kRun);
      }
    }
  }

 private:
  // So many entries share an inversion.
  static constexpr uint32_t kRun = 128;

  // As invert_together asks for them.
  template <class Of>
  struct Values {
    Of of;
    F* inverses;

    static bool has(uint32_t /*i*/) { return true; }
    F& inverse_of(uint32_t i) const { return inverses[i]; }
  };

  template <class Of>
  void invert(uint32_t count, Of of) {
    invert_together(Values<Of>{of, inverses_}, count, F::from({1}));
  }

  // Entries 1, 2, 4 and so on, from the first. Leaves twice the last in its place.
  void put_powers(Jacobian<F>& power, uint32_t count) {
    Jacobian<F> powers[cpu::Table::kMaxBits];
    for (uint32_t i = 0; i < count; ++i) {
      powers[i] = power;
      power = twice(power);
    }
    invert(count, [&](uint32_t i) { return powers[i].z; });
    for (uint32_t i = 0; i < count; ++i)
      put(1U << i, rescale(Affine<F>{powers[i].x, powers[i].y}, inverses_[i]));
  }

  // Entries high + low and on, each as the sum of those two entries.
  [[gnu::noinline, gnu::flatten]] void put_sums(uint32_t high, uint32_t low, uint32_t count) {
    const Affine<F> step = entry(high);
    invert(count, [&](uint32_t i) { return entry(low + i).x - step.x; });
    for (uint32_t i = 0; i < count; ++i)
      put(high + low + i, add_affine(step, entry(low + i), inverses_[i]));
  }

  Affine<F> entry(uint32_t j) const {
    return {F::from(table_.at(window_, j).x), F::from(table_.at(window_, j).y)};
  }
  void put(uint32_t j, const Affine<F>& p) {
    table_.at(window_, j) = {p.x.canonical(), p.y.canonical()};
  }

  const GeneratorTable table_;
  uint32_t window_ = 0;
  F inverses_[kRun];
};

}  // namespace k1b::inline K1B_TARGET
