// Eight running sums, which between them take all the terms of a*P + b*G.
#pragma once

#include "cpu/spread/chain.h"
#include "cpu/spread/projective.h"
#include "cpu/spread/terms.h"
#include "math/curve/generator.h"

namespace k1b::inline K1B_TARGET {

template <class V>
class LaneSums {
 public:
  // Starts them with the terms of a*P, from the links of a chain and P's y.
  [[gnu::noinline]] void start(const Terms& terms, const V* links, const V& y) {
    // The terms that need sqrt(-3) come first, in as few lanes as takes the fewest rounds. Those
    // lanes are then multiplied by it, and the other terms fill all that is left.
    const uint32_t early_rounds = (terms.count[1] + 7) / 8;
    const uint32_t early_lanes = early_rounds == 0 ? 0 : (terms.count[1] - 1) / early_rounds + 1;
    const Both<V> signed_ys = {y, -y};
    uint32_t taken[2] = {};
    for (uint32_t round = 0; round == 0 || round < early_rounds || taken[0] < terms.count[0];) {
      Term row[8];
      for (uint32_t lane = 0; lane < 8; ++lane) {
        const int kind = round < early_rounds && lane < early_lanes ? 1 : 0;
        const uint32_t next = taken[kind]++;
        row[lane] = next < terms.count[kind] ? terms.of[kind][next] : kInfinity;
      }
      gather(round == 0 ? sums_ : gathered_, row, links, signed_ys);
      if (round > 0) add_to(sums_, gathered_);
      if (++round == early_rounds) multiply_by_root_of_minus_3(sums_, (1U << early_lanes) - 1);
    }
    is_empty_ = false;
  }

  // Adds b*G. Needs digits for whole rounds of eight.
  [[gnu::noinline]] void add_windows(const WindowDigit* digits, const GeneratorTable& table) {
    const uint32_t count = table.windows();
    for (uint32_t first = 0; first < count; first += 8) {
      PerLane<const Affine<U256>*, 8> entries;
      uint32_t nonzero = 0;
      uint32_t negative = 0;
      for (uint32_t lane = 0; lane < 8; ++lane) {
        const WindowDigit digit = digits[first + lane];
        entries.of[lane] = &digit.in(table, first + lane < count ? first + lane : 0);
        nonzero |= (digit.is_zero() ? 0U : 1U) << lane;
        negative |= (digit.is_negative() ? 1U : 0U) << lane;
      }
      const V x = V::pick(
          entries, [](const Affine<U256>* entry) -> auto& { return entry->x; });
      const V y = V::pick(
          entries, [](const Affine<U256>* entry) -> auto& { return entry->y; });
      add(nonzero, {x, choose(negative, V(-y), y)});
    }
  }

  V total() const { return sum_of_lanes(sums_); }

 private:
  static constexpr Term kInfinity = {kDoublings + 1, 0, 0, 0};

  [[gnu::noinline]] static void gather(Projective<V>& points, const Term (&row)[8], const V* links,
                                       const Both<V>& signed_ys) {
    Projective<V> found = {};
    uint32_t negative = 0;
    K1B_ALWAYS_UNROLL
    for (size_t lane = 0; lane < 8; ++lane) {
      const V& link = links[row[lane].power];
      set_lane(found.x, lane, link, Link::kX + row[lane].turns);
      set_lane(found.y, lane, link, Link::kY);
      set_lane(found.z, lane, link, Link::kZ);
      negative |= uint32_t{row[lane].is_negative} << lane;
    }
    points = {found.x, found.y * choose(negative, signed_ys.second, signed_ys.first), found.z};
  }

  K1B_ALWAYS_INLINE void add(uint32_t lanes, const Affine<V>& points) {
    if (!is_empty_) return add_to(sums_, lanes, points);
    const V one = V::from({1});
    sums_ = {V::from({0}), one, V::from({0})};
    set_lanes(sums_, lanes, {points.x, points.y, one});
    is_empty_ = false;
  }

  Projective<V> sums_, gathered_;
  bool is_empty_ = true;
};

}  // namespace k1b::inline K1B_TARGET
