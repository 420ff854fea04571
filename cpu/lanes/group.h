// A group: as many rows as a vector has lanes, from their problems to their verdicts.
#pragma once

#include "cpu/lanes/multiplier.h"
#include "cpu/lanes/scalars.h"
#include "cpu/posed.h"

namespace k1b::inline K1B_TARGET {

// A group's rows, as conclusion.h's Problems ask for them. Spare lanes repeat a row.
template <class F>
struct LaneRows : PerLane<Posed*, F::kLanes> {
  template <class Get>
  F field(Get get) const {
    return F::pick(
        *this, [&](const Posed* row) -> auto& { return get(row->problem); });
  }
  auto scalars(U256 Problem::*member) const {
    return Scalars<typename F::Instructions>::pick(
        *this, [&](const Posed* row) -> auto& { return row->problem.*member; });
  }
  void mark_damaged(MaskOf<F> damaged) const {
    for (size_t lane = 0; lane < F::kLanes; ++lane) this->of[lane]->is_intact &= !damaged[lane];
  }
  template <class Test>
  MaskOf<F> where(Test test) const {
    return PerLane<Posed*, F::kLanes>::where([&](const Posed* row) { return test(row->problem); });
  }
};

// Its rows are all recoveries, or none of them is.
template <class F>
struct Group {
  Problems<LaneRows<F>> problems;
  PerLane<State, F::kLanes> states;
  Scalars<typename F::Instructions>
      inverse_divisor;  // If some row divides. The others' divisor is 1.
  Fractions<F> fractions;
  F inverse_denominator;
  F root;  // For recoveries: the root_candidate of P's y^2.

  bool recovers() const { return problems.rows.of[0]->recovers(); }

  bool divides() const {
    return any(problems.rows.where([](const Problem& problem) { return problem.divides(); }));
  }

  MaskOf<F> has_fractions() const {
    return states.where([](State state) { return state == State::kFractions; });
  }

  // Tweaks come after all others, so a group that starts with one needs no ladder.
  bool climbs() const { return !problems.rows.of[0]->is_tweak; }

  void start_recoding(auto& recoder) const {
    if (climbs()) recoder.start(divided(&Problem::a));
  }

  // All that comes before the shared inversion. Needs its recoding to have started, and starts that
  // of the next group, if there is one.
  void conclude(auto& multiplier, const GeneratorTable& table, const Group* next) {
    multiply(multiplier, table, next);
    fractions = {};
    if (recovers()) {
      add(multiplier.a, multiplier.b);
      conclude_recoveries(multiplier.b);
    } else {
      conclude_others(multiplier.a, multiplier.b);
    }
  }

  // All that comes after it.
  [[gnu::noinline]] void write_results(bool addresses) const {
    Affine<F> keys;
    const auto outcomes = recovers() ? recover(fractions, inverse_denominator, keys)
                                     : judge(problems, fractions, inverse_denominator);
    if (recovers()) write_keys(keys, addresses);
    for (size_t lane = 0; lane < F::kLanes; ++lane) {
      const Posed& row = *problems.rows.of[lane];
      row.result->finding = row.finding(states.of[lane], outcomes.of[lane]);
    }
  }

 private:
  [[gnu::noinline]] auto divided(U256 Problem::*dividend) const {
    const LaneRows<F>& rows = problems.rows;
    auto k = rows.scalars(dividend);
    if (divides()) rows.mark_damaged(divide(k, rows.scalars(&Problem::divisor), inverse_divisor));
    return k.rows();
  }

  // These are calls, and none from another, so that their large frames share the caller's stack.
  [[gnu::noinline]] void multiply(auto& multiplier, const GeneratorTable& table,
                                  const Group* next) const {
    if (climbs()) multiplier.take_digits();
    if (next != nullptr) next->start_recoding(multiplier.recoder);
    multiplier.windows.start(divided(&Problem::b), table);
    multiplier.take_key(problems.x());
    if (climbs()) problems.rows.mark_damaged(multiplier.multiply_key());
    multiplier.multiply_generator(table);
  }

  [[gnu::noinline]] void add(const Scaled<F>& a, Jacobian<F>& b) {
    root = with_parity(problems, root);
    b = a.unscale(root) + b;
  }

  [[gnu::noinline]] void conclude_recoveries(const Jacobian<F>& sum) {
    states = conclude_with_sum(
        problems, root, [&]() -> auto& { return sum; }, fractions);
  }

  [[gnu::noinline]] void conclude_others(const Scaled<F>& a, const Jacobian<F>& b) {
    states = solve_for_y(problems, a, b, fractions);
  }

  [[gnu::noinline]] void write_keys(const Affine<F>& keys, bool addresses) const {
    const auto x = keys.x.canonical();
    const auto y = keys.y.canonical();
    typename F::Words state[25] = {};
    for (size_t lane = 0; lane < F::kLanes; ++lane) {
      const Bytes32 key[2] = {Bytes32::from(x.of[lane]), Bytes32::from(y.of[lane])};
      uint64_t words[8];
      std::memcpy(words, key, sizeof key);
      std::memcpy(problems.rows.of[lane]->result->key, key, sizeof key);
      for (size_t i = 0; i < 8; ++i) state[i][lane] = words[i];
    }
    if (!addresses) return;
    hash_key(state);
    for (size_t lane = 0; lane < F::kLanes; ++lane) {
      const Address address = Address::of_digest(state[1][lane], state[2][lane], state[3][lane]);
      std::memcpy(problems.rows.of[lane]->result->address, &address, sizeof address);
    }
  }
};

}  // namespace k1b::inline K1B_TARGET
