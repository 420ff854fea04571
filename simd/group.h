// A group: as many rows as a vector has lanes, from their problems to their verdicts.
#pragma once

#include "math/checks/conclusion.h"
#include "math/curve/generator.h"
#include "math/curve/ladder.h"
#include "simd/engine.h"
#include "simd/lanes.h"

namespace k1b::inline K1B_TARGET {

// A row that is well formed.
struct Posed {
  Problem problem;
  Scalar<WideWords> inverse_divisor;
  simd::Result* result;
  uint8_t seal;    // Of the problem.
  bool is_tweak;   // Then a is 1.
  bool is_intact;  // No self-check has failed.

  Scalar<WideWords> divided(const U256& dividend) {
    Scalar<WideWords> k = {dividend};
    is_intact &= problem.divide(k, inverse_divisor);
    return k;
  }
};

// A group's rows, as conclusion.h's Problems ask for them. Spare lanes repeat a row.
template <class F>
struct LaneRows : PerLane<Posed*, F::kLanes> {
  template <class Get>
  F field(Get get) const {
    return F::pick(
        *this, [&](const Posed* row) -> auto& { return get(row->problem); });
  }
  template <class Test>
  MaskOf<F> where(Test test) const {
    return PerLane<Posed*, F::kLanes>::where([&](const Posed* row) { return test(row->problem); });
  }
};

// Computes a*P and b*G for one group after another.
template <class F>
class Multiplier {
 public:
  [[gnu::noinline]] void multiply_generator(const LaneRows<F>& rows, const GeneratorTable& table) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      WindowDigits digits(rows.of[lane]->divided(rows.of[lane]->problem.b));
      K1B_ALWAYS_UNROLL
      for (auto& window : windows_) window.of[lane] = digits.next(kShape);
    }
    add_windows(table);
  }

  void multiply_key(const Problems<LaneRows<F>>& problems) {
    const auto& rows = problems.rows.of;
    a = {Jacobian<F>::from(Scaled<F>::key(problems.x()))};
    if (rows[0]->is_tweak) return;  // Tweaks come after all others.
    recode_all(problems.rows);
    tabulate_key();
    climb();
    for (size_t lane = 0; lane < kLanes; ++lane)
      rows[lane]->is_intact &= !K1B_FAILS(digits_[lane].is_intact());
  }

  // As `ladder` asks for its digits.
  K1B_ALWAYS_INLINE PerLane<Digit, F::kLanes> down_to(int low, int i) const {
    PerLane<Digit, kLanes> digit;
    K1B_ALWAYS_UNROLL
    for (size_t lane = 0; lane < kLanes; ++lane) digit.of[lane] = digits_[lane].down_to(low, i);
    return digit;
  }

  Scaled<F> a;
  Jacobian<F> b;

 private:
  static constexpr size_t kLanes = F::kLanes;
  static constexpr GeneratorTable kShape = {nullptr, simd::kTableBits};
  static constexpr uint32_t kWindows = kShape.windows();

  // As `times_generator` asks for its digits. Their entries are fetched two windows early.
  class Windows {
   public:
    Windows(const PerLane<WindowDigit, kLanes>* digits, const GeneratorTable& table)
        : digits_(digits), next_(0) {
      fetch(table, 0);
      fetch(table, 1);
    }

    K1B_ALWAYS_INLINE const PerLane<WindowDigit, kLanes>& next(const GeneratorTable& table) {
      if (next_ + 2 < kWindows) fetch(table, next_ + 2);
      return digits_[next_++];
    }

   private:
    K1B_ALWAYS_INLINE void fetch(const GeneratorTable& table, uint32_t window) const {
      for (const WindowDigit& digit : digits_[window].of)
        __builtin_prefetch(&digit.in(table, window));
    }

    const PerLane<WindowDigit, kLanes>* digits_;
    uint32_t next_;
  };

  [[gnu::noinline, gnu::flatten]] void add_windows(const GeneratorTable& table) {
    b = times_generator(F(), Windows(windows_, table), table);
  }

  [[gnu::noinline]] void recode_all(const LaneRows<F>& rows) {
    Recoder recoders[kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane)
      recoders[lane] = Recoder(rows.of[lane]->divided(rows.of[lane]->problem.a));
    for (int first = 0; first < kDigitCount; first += 4) {
      for (size_t lane = 0; lane < kLanes; ++lane) recoders[lane].write_four(first, digits_[lane]);
    }
    for (size_t lane = 0; lane < kLanes; ++lane) recoders[lane].finish(digits_[lane]);
  }

  [[gnu::noinline]] void tabulate_key() {
    multiples_.z = tabulate(Affine<F>{a.point.x, a.point.y}, multiples_);
  }

  [[gnu::noinline, gnu::flatten]] void climb() {
    a = {ladder(F(), *this, 0, kDigitCount, multiples_)};
  }

  Multiples<F> multiples_;
  Digits digits_[kLanes];
  PerLane<WindowDigit, kLanes> windows_[kWindows];
};

// Its rows are all recoveries, or none of them is.
template <class F>
struct Group {
  Problems<LaneRows<F>> problems;
  PerLane<State, F::kLanes> states;
  Fractions<F> fractions;
  F inverse_denominator;
  F root;  // For recoveries: the root_candidate of P's y^2.

  bool recovers() const { return problems.rows.of[0]->problem.goal == Goal::kOutput; }

  MaskOf<F> has_fractions() const {
    return states.where([](State state) { return state == State::kFractions; });
  }

  // All that comes before the shared inversion.
  void conclude(Multiplier<F>& multiplier, const GeneratorTable& table) {
    multiplier.multiply_key(problems);
    multiplier.multiply_generator(problems.rows, table);
    fractions = {};
    recovers() ? conclude_recoveries(multiplier) : conclude_others(multiplier);
  }

  // All that comes after it.
  [[gnu::noinline]] void write_results(bool addresses) const {
    Affine<F> keys;
    const auto outcomes = recovers() ? recover(fractions, inverse_denominator, keys)
                                     : judge(problems, fractions, inverse_denominator);
    if (recovers()) write_keys(keys, addresses);
    for (size_t lane = 0; lane < F::kLanes; ++lane) {
      const Posed& row = *problems.rows.of[lane];
      row.result->finding = finding_of(row, states.of[lane], outcomes.of[lane]);
    }
  }

 private:
  [[gnu::noinline]] void conclude_recoveries(const Multiplier<F>& multiplier) {
    states = conclude_with_root(problems, with_parity(problems, root), multiplier.a, multiplier.b,
                                fractions);
  }

  [[gnu::noinline]] void conclude_others(const Multiplier<F>& multiplier) {
    states = solve_for_y(problems, multiplier.a, multiplier.b, fractions);
  }

  static simd::Finding finding_of(const Posed& row, State state, Outcome outcome) {
    using simd::Finding;
    if (K1B_FAILS(row.is_intact && row.seal == row.problem.seal().byte())) return Finding::kDamaged;
    if (state == State::kPosed) return Finding::kRare;
    if (state == State::kRejected) return Finding::kInvalid;
    if (state != State::kFractions) return Finding::kDamaged;
    if (outcome == Outcome::kValid) return Finding::kValid;
    return outcome == Outcome::kInvalid ? Finding::kInvalid : Finding::kDamaged;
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
