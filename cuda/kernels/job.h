// One row's working memory on the device, and the phases that advance it.
#pragma once

#include "cuda/arithmetic/paired.h"
#include "math/checks/conclusion.h"
#include "math/curve/generator.h"
#include "math/curve/ladder.h"

namespace k1b {

// The most threads that share a row in one step.
constexpr uint32_t kMaxRoles = 4;

struct alignas(128) Job {
  // Ordered so that the short steps touch few cache lines.
  Problem problem;
  Ticket ticket;                  // As the row brought it.
  uint8_t steps_done[kMaxRoles];  // By each role, since they run at the same time.
  State state;
  Detours detours;
  uint8_t seal;  // Of the problem, and of the fractions once it has them.
  uint8_t force_loss;
  alignas(32) Scalar inverse_divisor;
  Field inverse_denominator;
  Fractions fractions;
  Field key_y;
  Scaled key_part[2];  // a*P, whole in [0] or as the sum of both.
  Jacobian<> generator_part;
  Multiples multiples;
  Digits digits;

  // Needs the divisor's inverse, if the problem divides.
  K1B_INLINE Scalar divided(const Scalar& k) {
    if (!problem.divides()) return k;
    const Scalar quotient = k * inverse_divisor;
    if (K1B_FAILS((quotient * problem.divisor).bits == k.bits)) state = State::kDamaged;
    return quotient;
  }

  // `compute` must be inlined, or its counts of losses live in memory.
  template <class Result, class Compute>
  K1B_INLINE void compute_exactly(Result& result, Compute compute) {
    if (exactly(result, compute, force_loss != 0)) detours.redone = 1;
  }

  K1B_INLINE void tabulate_key() {
    compute_exactly(multiples.z, [this](const auto& mode) K1B_INLINE_LAMBDA {
      return tabulate(Scaled::key(problem.x).in(mode), multiples);
    });
  }

  K1B_INLINE void multiply_key(int part, int low_digit, int high_digit) {
    compute_exactly(key_part[part].point, [&](const auto& mode) K1B_INLINE_LAMBDA {
      return ladder(mode, digits, low_digit, high_digit, multiples);
    });
    if (K1B_FAILS(digits.is_intact())) state = State::kDamaged;
  }

  // Both threads of the pair store the same result. After a loss, each repeats the ladder alone.
  K1B_INLINE void multiply_key(const Pair& pair, int part, int low_digit, int high_digit) {
    compute_exactly(key_part[part].point, [&]<class Mode>(const Mode& mode) K1B_INLINE_LAMBDA {
      if constexpr (Mode::kExact) {
        return ladder(mode, digits, low_digit, high_digit, multiples);
      } else {
        return ladder(pair, mode, digits, low_digit, high_digit, multiples);
      }
    });
    if (K1B_FAILS(digits.is_intact())) state = State::kDamaged;
  }

  K1B_INLINE void multiply_generator(const GeneratorTable& table) {
    compute_exactly(generator_part, [&](const auto& mode) K1B_INLINE_LAMBDA {
      return times_generator(mode, divided(problem.b), table);
    });
  }

  // Records a conclusion, unless a self-check has failed before it.
  K1B_INLINE void settle(State conclusion) {
    if (state != State::kPosed) return;
    state = conclusion;
    if (conclusion == State::kFractions) seal ^= fractions.seal().byte();
  }

  // Needs a*P whole. Takes a square root only where it must.
  K1B_INLINE void conclude() {
    if (problem.goal != Goal::kOutput) {
      const State solved = solve_for_y(problem, key_part[0], generator_part, fractions);
      if (solved != State::kPosed) return settle(solved);
      detours.square_root = 1;
    }
    settle(
        conclude_with_root(problem, y_candidate(problem), key_part[0], generator_part, fractions));
  }

  // Sets `key` only for a recovery.
  K1B_INLINE Outcome outcome(Affine<>& key) const {
    if (state == State::kMalformed) return Outcome::kInvalid;
    const uint8_t of_fractions = state == State::kInverted ? fractions.seal().byte() : 0;
    if (K1B_FAILS(seal == (problem.seal().byte() ^ of_fractions))) return Outcome::kDamaged;
    if (state == State::kRejected) return Outcome::kInvalid;
    if (state == State::kAccepted) return Outcome::kValid;
    if (state != State::kInverted) return Outcome::kDamaged;
    if (problem.goal == Goal::kOutput) return recover(fractions, inverse_denominator, key);
    return judge(problem, fractions, inverse_denominator);
  }

  K1B_INLINE Ticket final_ticket() const {
    Ticket sum = ticket;
    for (const uint8_t steps : steps_done) sum += steps;
    return sum;
  }
};

// The two kinds of value that rows invert together.
struct Divisors {
  using Value = Scalar;
  static K1B_INLINE bool has(const Job& job) {
    return job.state == State::kPosed && job.problem.divides();
  }
  static K1B_INLINE const Value& of(const Job& job) { return job.problem.divisor; }
  static K1B_INLINE Value& inverse_of(Job& job) { return job.inverse_divisor; }
  static K1B_INLINE void finish(Job& /*job*/) {}
};

struct Denominators {
  using Value = Field;
  static K1B_INLINE bool has(const Job& job) { return job.state == State::kFractions; }
  static K1B_INLINE const Value& of(const Job& job) { return job.fractions.denominator; }
  static K1B_INLINE Value& inverse_of(Job& job) { return job.inverse_denominator; }
  static K1B_INLINE void finish(Job& job) { job.state = State::kInverted; }
};

// Montgomery's trick: one inversion for all the jobs that have such a value. Those values are never
// zero, and no other job is touched, so no row can spoil its neighbours.
template <class Values>
K1B_INLINE void invert_together(Job* jobs, uint32_t count) {
  typename Values::Value product = {};
  product.bits = {1};
  for (uint32_t i = 0; i < count; ++i) {
    if (!Values::has(jobs[i])) continue;
    Values::inverse_of(jobs[i]) = product;  // Of the values before it, until the second pass.
    product = product * Values::of(jobs[i]);
  }
  typename Values::Value rest = inverse(product);
  K1B_BOUND(!rest.bits.is_zero());
  for (uint32_t i = count; i-- > 0;) {
    if (!Values::has(jobs[i])) continue;
    Values::inverse_of(jobs[i]) = rest * Values::inverse_of(jobs[i]);
    rest = rest * Values::of(jobs[i]);
    Values::finish(jobs[i]);
  }
}

}  // namespace k1b
