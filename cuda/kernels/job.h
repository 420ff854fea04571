// One row's working memory on the device, and the phases that advance it.
#pragma once

#include "cuda/arithmetic/pair.h"
#include "cuda/kernels/results.h"
#include "math/checks/conclusion.h"
#include "math/curve/generator.h"
#include "math/curve/ladder.h"

namespace k1b {

// A thread works on one row, as conclusion.h's Problems ask for it.
struct OneRow {
  const Problem& problem;

  template <class Get>
  K1B_INLINE Field field(Get get) const {
    return k1b::field(get(problem));
  }
  template <class Test>
  K1B_INLINE bool where(Test test) const {
    return test(problem);
  }
};

struct Alone {};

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
  alignas(32) ScalarOf<Field> inverse_divisor;
  Field inverse_denominator;
  Fractions<Field> fractions;
  Field key_y;
  Scaled<Field> key_part[2];  // a*P, whole in [0] or as the sum of both.
  Jacobian<Field> generator_part;
  Multiples<U256> multiples;
  Digits digits;

  K1B_INLINE Problems<OneRow> problems() const { return {{problem}}; }

  K1B_INLINE uint8_t seal_of_fractions() const {
    return (Seal() << fractions.unknown.bits << fractions.sum_y.bits << fractions.denominator.bits)
        .byte();
  }

  // Needs the divisor's inverse, if the problem divides.
  K1B_INLINE ScalarOf<Field> divided(const U256& dividend) {
    ScalarOf<Field> k = {dividend};
    if (problem.divides() && divide(k, {problem.divisor}, inverse_divisor)) state = State::kDamaged;
    return k;
  }

  // `compute` must be inlined, or its counts of losses live in memory.
  template <class Result, class Compute>
  K1B_INLINE void compute_exactly(Result& result, Compute compute) {
    if (exactly(result, compute, force_loss != 0)) detours.redone = 1;
  }

  K1B_INLINE void tabulate_key() {
    Field z = {};
    compute_exactly(z, [this]<class Mode>(const Mode& mode) K1B_INLINE_LAMBDA {
      const Affine<Field> key = Scaled<Field>::key(field(problem.x));
      return tabulate(Affine<Residue<Mode>>{in(mode, key.x), in(mode, key.y)}, multiples);
    });
    multiples.z = z.bits;
  }

  // Alone, or with a Pair. Both its threads store the same result, and after a loss each repeats
  // the ladder alone.
  template <class Partner = Alone>
  K1B_INLINE void multiply_key(int part, int low_digit, int high_digit, const Partner& pair = {}) {
    compute_exactly(key_part[part].point, [&]<class Mode>(const Mode& mode) K1B_INLINE_LAMBDA {
      if constexpr (Mode::kExact || std::is_same_v<Partner, Alone>) {
        return ladder(in(mode), digits, low_digit, high_digit, multiples);
      } else {
        const auto sum = ladder(in(Paired(mode, pair)), digits, low_digit, high_digit, multiples);
        sum.x.pair.share_losses(mode);
        return sum;
      }
    });
    if (K1B_FAILS(digits.is_intact())) state = State::kDamaged;
  }

  K1B_INLINE void multiply_generator(const GeneratorTable& table) {
    compute_exactly(generator_part, [&](const auto& mode) K1B_INLINE_LAMBDA {
      return times_generator(in(mode), WindowDigits(divided(problem.b)), table);
    });
  }

  // P's y, if P exists.
  K1B_INLINE Field y_candidate() const {
    return with_parity(problems(), root_candidate(y_squared(field(problem.x))));
  }

  // Records a conclusion, unless a self-check has failed before it.
  K1B_INLINE void settle(State conclusion) {
    if (state != State::kPosed) return;
    state = conclusion;
    if (conclusion == State::kFractions) seal ^= seal_of_fractions();
  }

  // Needs a*P whole. Takes a square root only where it must.
  K1B_INLINE void conclude() {
    if (problem.goal != Goal::kOutput) {
      const State solved = solve_for_y(problems(), key_part[0], generator_part, fractions);
      if (solved != State::kPosed) return settle(solved);
      detours.square_root = 1;
    }
    settle(conclude_with_root(problems(), y_candidate(), key_part[0], generator_part, fractions));
  }

  // Sets `key` only for a recovery.
  K1B_INLINE Outcome outcome(Affine<Field>& key) const {
    if (state == State::kMalformed) return Outcome::kInvalid;
    const uint8_t of_fractions = state == State::kInverted ? seal_of_fractions() : 0;
    if (K1B_FAILS(seal == (problem.seal().byte() ^ of_fractions))) return Outcome::kDamaged;
    if (state == State::kRejected) return Outcome::kInvalid;
    if (state == State::kAccepted) return Outcome::kValid;
    if (state != State::kInverted) return Outcome::kDamaged;
    if (problem.goal == Goal::kOutput) return recover(fractions, inverse_denominator, key);
    return judge(problems(), fractions, inverse_denominator);
  }

  K1B_INLINE Ticket final_ticket() const {
    Ticket sum = ticket;
    for (const uint8_t steps : steps_done) sum += steps;
    return sum;
  }
};

// The two kinds of value that rows invert together.
struct Divisors {
  Job* jobs;

  K1B_INLINE bool has(uint32_t i) const {
    return jobs[i].state == State::kPosed && jobs[i].problem.divides();
  }
  K1B_INLINE ScalarOf<Field> of(uint32_t i) const { return {jobs[i].problem.divisor}; }
  K1B_INLINE ScalarOf<Field>& inverse_of(uint32_t i) const { return jobs[i].inverse_divisor; }

  K1B_INLINE void invert(uint32_t count) const {
    invert_together(*this, count, ScalarOf<Field>{{1}});
  }
};

struct Denominators {
  Job* jobs;

  K1B_INLINE bool has(uint32_t i) const { return jobs[i].state == State::kFractions; }
  K1B_INLINE const Field& of(uint32_t i) const { return jobs[i].fractions.denominator; }
  K1B_INLINE Field& inverse_of(uint32_t i) const { return jobs[i].inverse_denominator; }

  K1B_INLINE void invert(uint32_t count) const {
    invert_together(*this, count, field(1));
    for (uint32_t i = 0; i < count; ++i) {
      if (has(i)) jobs[i].state = State::kInverted;
    }
  }
};

}  // namespace k1b
