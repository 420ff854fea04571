// What is the same for every row that is not in a lane of its own: its division, its digits for the
// generator, and its result.
#pragma once

#include "cpu/posed.h"
#include "cpu/scalar/field64.h"

namespace k1b::inline K1B_TARGET {

// As conclusion.h's Problems ask for it.
template <class F>
struct OneRow {
  const Problem* problem;

  template <class Get>
  F field(Get get) const {
    return F::from(get(*problem));
  }
  template <class Test>
  bool where(Test test) const {
    return test(*problem);
  }
};

// All of a scalar's WindowDigits, and zeros after them. Their entries are fetched at once, so that
// they have arrived when the sum needs them.
struct Windows {
  WindowDigit of[32];

  [[gnu::noinline]] Windows(const Scalar<WideWords>& k, const GeneratorTable& table) : of{} {
    static_assert(GeneratorTable{nullptr, cpu::Table::kMinBits}.windows() <= 32);
    const GeneratorTable own = table;  // A copy that the writes cannot alias.
    WindowDigits digits(k);
    for (uint32_t window = 0; window < own.windows(); ++window) {
      of[window] = digits.next(own);
      __builtin_prefetch(&of[window].in(own, window));
    }
  }

  // As `times_generator` asks for them.
  struct Reader {
    const WindowDigit* at;
    WindowDigit next(const GeneratorTable& /*table*/) { return *at++; }
  };
};

template <class F>
struct Job : Posed {
  Scalar<WideWords> inverse_divisor;
  State state;
  Fractions<F> fractions;
  F inverse_denominator;

  Problems<OneRow<F>> problems() const { return {{&problem}}; }

  [[gnu::noinline]] Scalar<WideWords> divided(const U256& dividend) {
    Scalar<WideWords> k = {dividend};
    if (problem.divides() && divide(k, {problem.divisor}, inverse_divisor)) is_intact = false;
    return k;
  }

  // Needs the inverse of the denominator, if it has fractions.
  [[gnu::noinline]] void write_result(bool wants_address) const {
    Outcome outcome = Outcome::kDamaged;
    if (state == State::kFractions) {
      outcome =
          recovers() ? write_key(wants_address) : judge(problems(), fractions, inverse_denominator);
    }
    result->finding = finding(state, outcome);
  }

  // The same for a row that shares no inversion.
  void finish_alone(bool wants_address) {
    if (state == State::kFractions) inverse_denominator = inverse(fractions.denominator);
    write_result(wants_address);
  }

 private:
  [[gnu::noinline]] Outcome write_key(bool wants_address) const {
    Affine<F> point;
    const Outcome outcome = recover(fractions, inverse_denominator, point);
    const Bytes32 key[2] = {Bytes32::from(point.x.canonical()), Bytes32::from(point.y.canonical())};
    std::memcpy(result->key, key, sizeof key);
    if (wants_address) {
      const Address address = ethereum_address(key[0], key[1]);
      std::memcpy(result->address, &address, sizeof address);
    }
    return outcome;
  }
};

}  // namespace k1b::inline K1B_TARGET
