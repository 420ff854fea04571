// Runs each operation of a field once. It goes inside an engine's region of instructions.
#pragma once

#include "cpu/lanes/scalars.h"

namespace k1b::inline K1B_TARGET {

template <class F>
F from_limbs(const test::Lane* lanes, int operand) {
  F a;
  if constexpr (IsOnLanes<F>) {
    for (size_t i = 0; i < std::extent_v<decltype(a.limb)>; ++i) {
      for (size_t lane = 0; lane < F::kLanes; ++lane) {
        using Limb = std::decay_t<decltype(a.limb[i][lane])>;
        a.limb[i][lane] = static_cast<Limb>(static_cast<int64_t>(lanes[lane].limb[operand][i]));
      }
    }
  } else {
    std::memcpy(a.word, lanes->limb[operand], sizeof a.word);
  }
  return a;
}

// Calls take(lane, its part) for each lane.
template <class F, class Parts, class Take>
void deal(test::Lane* lanes, const Parts& parts, Take take) {
  if constexpr (!IsOnLanes<F>) {
    take(*lanes, parts);
  } else if constexpr (std::is_same_v<Parts, MaskOf<F>>) {
    for (size_t i = 0; i < F::kLanes; ++i) take(lanes[i], parts[i]);
  } else {
    for (size_t i = 0; i < F::kLanes; ++i) take(lanes[i], parts.of[i]);
  }
}

template <class F>
void probe_scalars(test::Lane* lanes) {
  using S = Scalars<typename F::Instructions>;
  typename S::Rows rows[2];
  for (size_t i = 0; i < 2 * F::kLanes; ++i)
    rows[i % 2].of[i / 2].bits = std::bit_cast<U256>(lanes[i / 2].scalar[i % 2]);
  deal<F>(lanes, (S::from(rows[0]) * S::from(rows[1])).rows(), [](test::Lane& lane, const auto& k) {
    lane.scalar_product = std::bit_cast<test::Bits>(k);
  });
  deal<F>(lanes, S::from(rows[0]) == S::from(rows[1]),
          [](test::Lane& lane, bool is) { lane.scalars_are_equal = is; });
}

template <class F, class Factor = F, class Term = F>
void probe(test::Lane* lanes) {
  const auto a = from_limbs<Factor>(lanes, 0);
  const auto b = from_limbs<Factor>(lanes, 1);
  const auto c = from_limbs<Term>(lanes, 2);
  const auto d = from_limbs<Term>(lanes, 3);
  F not_zero = c;
  update(not_zero, is_zero(c), [] { return F::from({1}); });
  const F results[] = {c,
                       c + d,
                       c - d,
                       -c,
                       half(F(c)),
                       a * b,
                       square(a),
                       square_minus_twice(a, c),
                       product_minus_square(a, b, F(c)),
                       product_minus_product(a, b, F(c), F(d)),
                       inverse(not_zero)};
  for (size_t i = 0; i < std::size(results); ++i) {
    deal<F>(lanes, results[i].canonical(), [i](test::Lane& lane, const U256& bits) {
      lane.result[i] = std::bit_cast<test::Bits>(bits);
    });
  }
  deal<F>(lanes, is_zero(c), [](test::Lane& lane, bool is) { lane.c_is_zero = is; });
  deal<F>(lanes, is_odd(c), [](test::Lane& lane, bool is) { lane.c_is_odd = is; });
  if constexpr (IsOnLanes<F>) probe_scalars<F>(lanes);
}

}  // namespace k1b::inline K1B_TARGET
