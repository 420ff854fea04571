// One row, from its problem to its fractions, by math/'s table, ladder and conclusions.
#pragma once

#include "cpu/root_plan.h"
#include "cpu/scalar/job.h"
#include "math/curve/ladder.h"

// As a call, a product takes Arm a quarter more instructions. On x86-64, which has its operands in
// memory anyway, inlining gains nothing, and the larger code is slower when it is cold.
#ifdef __aarch64__
#define K1B_SHORT_LOOP [[gnu::noinline, gnu::flatten]]
#else
#define K1B_SHORT_LOOP [[gnu::noinline]]
#endif

namespace k1b::inline K1B_TARGET {

// A root_candidate, a product at a time. Each waits for the one before, so they cost half as much
// between the ladder's doublings as alone.
template <class F>
class Root {
 public:
  explicit Root(const F& a) : value_(a) { powers_[0] = a; }

  K1B_ALWAYS_INLINE void step() {
    K1B_BOUND(step_ < RootPlan::kSteps);
    const int8_t factor = kRootPlan.factor[step_++];
    if (factor == RootPlan::kSquare) [[likely]] {
      value_ = square(value_);
    } else {
      multiply_by(factor);
    }
  }

  [[gnu::noinline, gnu::flatten]] F finish() {
    while (step_ < RootPlan::kSteps) step();
    return value_;
  }

 private:
  [[gnu::noinline]] void multiply_by(int factor) {
    value_ = value_ * powers_[factor];
    powers_[++link_] = value_;
  }

  F value_;
  F powers_[kRootLinks + 1];
  int step_ = 0;
  int link_ = 0;
};

template <class F>
class Solver {
 public:
  Solver(Job<F>& job, const GeneratorTable& table) : job_(job), table_(table) {}

  // Needs the inverse of the divisor, if the row divides.
  [[gnu::noinline]] void conclude() {
    const Scalar<WideWords> k = job_.divided(job_.problem.b);
    if (table_.entries != nullptr) {
      const Windows windows(k, table_);
      conclude([&] { return add_windows(windows); });
    } else {
      const Affine<F> g = {F::from(generator().x), F::from(generator().y)};
      conclude([&] { return multiply(g.x, k, nullptr).unscale(g.y); });
    }
  }

 private:
  template <class TimesGenerator>
  K1B_ALWAYS_INLINE void conclude(TimesGenerator times_generator) {
    const F x = job_.problems().x();
    Root<F> root(y_squared(x));
    const Scaled<F> a = job_.is_tweak ? Scaled<F>{Jacobian<F>::from(Scaled<F>::key(x))}
                                      : multiply(x, job_.divided(job_.problem.a),
                                                 job_.recovers() ? &root : nullptr);
    add(a, times_generator(), root);
  }

  // Recovery needs the root, and so do the rare rows that solve_for_y leaves.
  [[gnu::noinline]] void add(const Scaled<F>& a, const Jacobian<F>& b, Root<F>& root) {
    const auto problems = job_.problems();
    job_.state = job_.recovers() ? State::kPosed : solve_for_y(problems, a, b, job_.fractions);
    if (job_.state != State::kPosed) return;
    job_.state =
        conclude_with_root(problems, with_parity(problems, root.finish()), a, b, job_.fractions);
  }

  // k times the point with this x. A root that is given goes on meanwhile.
  [[gnu::noinline]] Scaled<F> multiply(const F& x, const Scalar<WideWords>& k, Root<F>* root) {
    Digits digits;
    recode(k, digits);
    K1B_LIVE(digits.at[0]);
    Multiples<F> multiples;
    fill(multiples, Scaled<F>::key(x));
    Scaled<F> product = {climb(digits, multiples, root)};
    if (K1B_FAILS(digits.is_intact())) job_.is_intact = false;
    return product;
  }

  K1B_SHORT_LOOP static void fill(Multiples<F>& multiples, const Affine<F>& key) {
    multiples.z = tabulate(key, multiples);
  }

  [[gnu::noinline, gnu::flatten]] static Jacobian<F> climb(const Digits& digits,
                                                           const Multiples<F>& multiples,
                                                           Root<F>* root) {
    return ladder(F(), digits, 0, kDigitCount, multiples, [root]() K1B_INLINE_LAMBDA {
      if (root != nullptr) root->step();
    });
  }

  K1B_SHORT_LOOP Jacobian<F> add_windows(const Windows& windows) const {
    return times_generator(F(), Windows::Reader{windows.of}, table_);
  }

  Job<F>& job_;
  const GeneratorTable table_;
};

}  // namespace k1b::inline K1B_TARGET
