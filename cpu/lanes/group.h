// A group: as many rows as a vector has lanes, from their problems to their verdicts.
#pragma once

#include "cpu/engine.h"
#include "cpu/lanes/scalars.h"
#include "math/checks/conclusion.h"
#include "math/curve/generator.h"
#include "math/curve/ladder.h"

namespace k1b::inline K1B_TARGET {

// A row that is well formed.
struct Posed {
  Problem problem;
  cpu::Result* result;
  uint8_t seal;    // Of the problem.
  bool is_tweak;   // Then a is 1.
  bool is_intact;  // No self-check has failed.
};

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

// The digits of a group's rows, with those of each position side by side.
template <size_t Lanes>
class LaneDigits {
 public:
  struct Position : PerLane<Digit, Lanes> {
    K1B_ALWAYS_INLINE LaneMask<Lanes> is_zero() const { return !bits(Digit::kNonzeroBit); }
    K1B_ALWAYS_INLINE LaneMask<Lanes> is_negative() const { return bits(Digit::kNegativeBit); }

    // That bit of each code. The product gathers the lowest bit of each byte in the top byte.
    K1B_ALWAYS_INLINE LaneMask<Lanes> bits(int bit) const {
      uint64_t codes = 0;
      std::memcpy(&codes, this->of, Lanes);
      const uint64_t gathered = (codes >> bit & 0x0101010101010101) * 0x0102040810204080;
      return LaneMask<Lanes>::of_bits(static_cast<uint32_t>(gathered >> 56));
    }
  };

  void take(const Digits (&rows)[Lanes]) {
    for (size_t i = 0; i < sizeof(Digits); ++i) {
      for (size_t lane = 0; lane < Lanes; ++lane)
        at_[i].of[lane] = reinterpret_cast<const Digit*>(&rows[lane])[i];
    }
  }

  // As `ladder` asks for them.
  K1B_ALWAYS_INLINE Position down_to(int low, int i) const {
    return i >= low ? at_[i] : Position{};
  }

  LaneMask<Lanes> are_intact() const {
    PerLane<uint8_t, Lanes> sums(0);
    for (const Position& position : at_) {
      for (size_t lane = 0; lane < Lanes; ++lane) sums.of[lane] ^= position.of[lane].code;
    }
    return sums.where([](uint8_t sum) { return sum == 0; });
  }

 private:
  Position at_[sizeof(Digits)];  // The last has their parities.
};

// Computes a*P and b*G for one group after another.
template <class F>
class Multiplier {
 public:
  using Factors = PerLane<Scalar<WideWords>, F::kLanes>;

  [[gnu::noinline]] void multiply_generator(const Factors& k, const GeneratorTable& table) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      WindowDigits digits(k.of[lane]);
      K1B_ALWAYS_UNROLL
      for (auto& window : windows_) window.of[lane] = digits.next(kShape);
    }
    add_windows(table);
  }

  // Sets `a` to the point P with this x.
  void take_key(const F& x) { a = {Jacobian<F>::from(Scaled<F>::key(x))}; }

  // Returns the rows that failed a self-check.
  MaskOf<F> multiply_key(const Factors& k) {
    recode_all(k);
    tabulate_key();
    climb();
    return K1B_FAILS(digits_.are_intact());
  }

  Scaled<F> a;
  Jacobian<F> b;

 private:
  static constexpr size_t kLanes = F::kLanes;
  static constexpr GeneratorTable kShape = {nullptr, cpu::table_bits(kLanes)};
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

  [[gnu::noinline]] void recode_all(const Factors& k) {
    Recoder recoders[kLanes];
    Digits rows[kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) recoders[lane] = Recoder(k.of[lane]);
    for (int first = 0; first < kDigitCount; first += 4) {
      for (size_t lane = 0; lane < kLanes; ++lane) recoders[lane].write_four(first, rows[lane]);
    }
    for (size_t lane = 0; lane < kLanes; ++lane) recoders[lane].finish(rows[lane]);
    digits_.take(rows);
  }

  [[gnu::noinline]] void tabulate_key() {
    multiples_.z = tabulate(Affine<F>{a.point.x, a.point.y}, multiples_);
  }

  [[gnu::noinline, gnu::flatten]] void climb() {
    a = {ladder(F(), digits_, 0, kDigitCount, multiples_)};
  }

  Multiples<F> multiples_;
  LaneDigits<kLanes> digits_;
  PerLane<WindowDigit, kLanes> windows_[kWindows];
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

  bool recovers() const { return problems.rows.of[0]->problem.goal == Goal::kOutput; }

  bool divides() const {
    return any(problems.rows.where([](const Problem& problem) { return problem.divides(); }));
  }

  MaskOf<F> has_fractions() const {
    return states.where([](State state) { return state == State::kFractions; });
  }

  // All that comes before the shared inversion.
  void conclude(Multiplier<F>& multiplier, const GeneratorTable& table) {
    const LaneRows<F>& rows = problems.rows;
    multiplier.take_key(problems.x());
    // Tweaks come after all others, so a group that starts with one needs no ladder.
    if (!rows.of[0]->is_tweak) rows.mark_damaged(multiplier.multiply_key(divided(&Problem::a)));
    multiplier.multiply_generator(divided(&Problem::b), table);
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
  [[gnu::noinline]] auto divided(U256 Problem::*dividend) const {
    const LaneRows<F>& rows = problems.rows;
    auto k = rows.scalars(dividend);
    if (divides()) rows.mark_damaged(divide(k, rows.scalars(&Problem::divisor), inverse_divisor));
    return k.rows();
  }

  [[gnu::noinline]] void conclude_recoveries(const Multiplier<F>& multiplier) {
    states = conclude_with_root(problems, with_parity(problems, root), multiplier.a, multiplier.b,
                                fractions);
  }

  [[gnu::noinline]] void conclude_others(const Multiplier<F>& multiplier) {
    states = solve_for_y(problems, multiplier.a, multiplier.b, fractions);
  }

  static cpu::Finding finding_of(const Posed& row, State state, Outcome outcome) {
    using cpu::Finding;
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
