// One row's working memory on the device, and the phases that advance it.
#pragma once

#include "cuda/checks/conclusion.h"
#include "cuda/curve/generator.h"
#include "cuda/curve/ladder.h"

namespace k1b {

struct alignas(128) Job {
  // Ordered so that the short steps touch few cache lines.
  Problem problem;
  Ticket ticket;
  State state;
  uint32_t detoured;  // Whether the row took a rare, slower path. No verdict depends on this.
  alignas(32) U256 earlier_product;  // For Montgomery's trick.
  Field y;
  Quotients quotients;
  Jacobian<> key_part[2];  // a*P, whole in [0] or as the sum of both.
  Jacobian<> generator_part;
  Multiples multiples;
  Digits digits;

  template <class Compute>
  K1B_INLINE void compute_exactly(Compute compute) {
    if (exactly(compute)) detoured = 1;
  }

  // Needs the divisor to have been inverted in place.
  K1B_INLINE void divide_scalars() {
    problem.a = problem.a * problem.divisor;
    problem.b = problem.b * problem.divisor;
  }

  K1B_INLINE void tabulate_key() {
    compute_exactly(
        [this](const auto& mode) { tabulate(stand_in_for(problem.x).in(mode), multiples); });
  }

  K1B_INLINE void multiply_key(int part, int low_digit, int high_digit) {
    compute_exactly([&](const auto& mode) {
      key_part[part] = ladder(mode, digits, low_digit, high_digit, multiples);
    });
  }

  K1B_INLINE void multiply_generator(const GeneratorTable& table) {
    compute_exactly(
        [&](const auto& mode) { generator_part = times_generator(mode, problem.b, table); });
  }

  // Needs a*P whole. Takes a square root only where it must.
  K1B_INLINE void conclude() {
    if (problem.goal != Goal::kOutput) {
      if (solve_for_y(problem, key_part[0], generator_part, quotients)) return;
      detoured = 1;
    }
    state =
        conclude_with_root(problem, y_candidate(problem), key_part[0], generator_part, quotients);
  }
};

// Montgomery's trick: inverts value(job) in place for each pending job, with one inversion. Those
// values are never zero, and no other job is touched, so no row can spoil its neighbours.
template <class T, class Value>
K1B_INLINE void invert_together(Job* jobs, uint32_t count, Value value) {
  T product = {};
  product.bits = {1};
  for (uint32_t i = 0; i < count; ++i) {
    if (jobs[i].state != State::kPending) continue;
    jobs[i].earlier_product = product.bits;
    product = product * value(jobs[i]);
  }
  T rest = inverse(product);
  K1B_BOUND(!rest.bits.is_zero());
  for (uint32_t i = count; i-- > 0;) {
    if (jobs[i].state != State::kPending) continue;
    const T own = value(jobs[i]);
    product.bits = jobs[i].earlier_product;
    value(jobs[i]) = rest * product;
    rest = rest * own;
  }
}

}  // namespace k1b
