// From a*P and b*G to a verdict. See "Verifying without a square root" in docs/mathematics.md.
//
// Each way to a verdict first checks its points against their curve. No input can fail that, so a
// failure is the hardware's: see "Self-checks" there.
#pragma once

#include "math/checks/checks.h"
#include "math/checks/outcome.h"
#include "math/checks/ruling.h"

namespace k1b::inline K1B_TARGET {

// How far a row has come. Any two differ in 16 bits, and each step acts only on the state that it
// expects, so a damaged state lasts to the end, where it is a fault.
enum class State : uint32_t {
  kPosed = 0x55555555,      // It is well formed, and has its problem.
  kFractions = 0x33333333,  // It has its fractions.
  kInverted = 0x0f0f0f0f,   // It has the inverse of their denominator.
  kAccepted = 0x00ff00ff,
  kRejected = 0x0000ffff,
  kMalformed = 0x66666666,  // It never had a problem.
  kDamaged = 0,             // A self-check failed. Any value that has no name means the same.
};

// The problems of the rows that an engine works on in step. Its Rows give rows.field(get), the
// value of get(problem) in its field, and rows.where(test), the mask of test(problem).
template <class Rows>
struct Problems {
  Rows rows;

  K1B_INLINE auto x() const {
    return rows.field([](const Problem& p) -> auto& { return p.x; });
  }
  K1B_INLINE auto target() const {
    return rows.field([](const Problem& p) -> auto& { return p.target; });
  }
  K1B_INLINE auto want_odd_key() const {
    return rows.where([](const Problem& p) { return p.parity != 0; });
  }
  K1B_INLINE auto have(Goal goal) const {
    return rows.where([goal](const Problem& p) { return p.goal == goal; });
  }
  K1B_INLINE auto allow_second_x() const {
    return rows.where(
        [](const Problem& p) { return p.goal == Goal::kXModN && has_second_x(p.target); });
  }
};

// A multiple of P, computed without P's y: a point of the curve that scaling by y gives.
template <class F>
struct Scaled {
  Jacobian<F> point;

  // P itself. With g = x^3 + 7 = y^2, it is (g*x, g^2).
  static K1B_INLINE Affine<F> key(const F& x) {
    const F g = y_squared(x);
    return {g * x, square(g)};
  }

  // The same multiple on secp256k1.
  K1B_INLINE Jacobian<F> unscale(const F& y) const { return {point.x, point.y, point.z * y}; }
};

// What a verdict still needs, as numerators over one denominator that is never zero.
template <class F>
struct Fractions {
  F unknown;  // What the problem leaves open: x(R) for Goal::kOutput, and otherwise P's y.
  F sum_y;    // y(R), unless the goal is kXModN.
  F denominator;
};

// P's y, if P exists, from the root_candidate of its y^2.
template <class Rows, class F>
K1B_INLINE F with_parity(const Problems<Rows>& problems, F y) {
  update(y, is_odd(y) != problems.want_odd_key(), [&] { return -y; });
  return y;
}

// Concludes any problems, from the y that with_parity gives. If P exists, sum() must give R.
template <class Rows, class F, class Sum>
K1B_INLINE auto conclude_with_sum(const Problems<Rows>& problems, const F& y, Sum sum,
                                  Fractions<F>& fractions) {
  Ruling<F, State> state;
  const F g = y_squared(problems.x());
  const F yy = square(y);
  if (state.rule(K1B_FAILS(yy == g || yy == -g), State::kDamaged)) return state.values();
  if (state.rule(yy != g, State::kRejected)) return state.values();
  const Jacobian<F>& r = sum();
  if (state.rule(is_infinity(r), State::kRejected)) return state.values();
  const F zz = square(r.z);
  update(fractions, problems.have(Goal::kOutput),
         [&] { return Fractions<F>{.unknown = r.x * r.z, .sum_y = r.y, .denominator = zz * r.z}; });
  if (state.rule(problems.have(Goal::kOutput), State::kFractions)) return state.values();
  if (state.rule(K1B_FAILS(is_on_curve(r.x, r.y, zz)), State::kDamaged)) return state.values();

  const auto is_second_x =
      problems.allow_second_x() && r.x == (problems.target() + y.from(group_order())) * zz;
  if (state.rule(is_second_x, State::kAccepted)) return state.values();
  if (state.rule(r.x != problems.target() * zz, State::kRejected)) return state.values();
  state.rule(problems.have(Goal::kXModN), State::kAccepted);
  update(fractions, state.open(), [&] {
    const F zzz = zz * r.z;
    return Fractions<F>{.unknown = y * zzz, .sum_y = r.y, .denominator = zzz};
  });
  return state.otherwise(State::kFractions);
}

template <class Rows, class F>
K1B_INLINE auto conclude_with_root(const Problems<Rows>& problems, const F& y, const Scaled<F>& a,
                                   const Jacobian<F>& b, Fractions<F>& fractions) {
  return conclude_with_sum(
      problems, y, [&]() K1B_INLINE_LAMBDA { return a.unscale(y) + b; }, fractions);
}

// Solves x(a*P + b*G) = target for P's y. Gives kPosed, with nothing decided, for the rare problems
// that the chord's equation does not cover. Needs no goal to be kOutput.
template <class Rows, class F>
K1B_INLINE auto solve_for_y(const Problems<Rows>& problems, const Scaled<F>& scaled,
                            const Jacobian<F>& b, Fractions<F>& fractions) {
  Ruling<F, State> state;
  if (state.rule(problems.allow_second_x(), State::kPosed)) return state.values();

  // At the common z = a.z * b.z * y, the two points are (xa, ya) and (xb, t*y).
  const Jacobian<F>& a = scaled.point;
  const F g = y_squared(problems.x());
  const F za2 = g * square(a.z);
  const F zb2 = square(b.z);
  const F xa = a.x * zb2;
  const F xb = b.x * za2;
  const F ya = a.y * zb2 * b.z;
  const F t = b.y * za2 * a.z;
  const F z2 = za2 * zb2;
  const F xr = problems.target() * z2;
  const F dx = xb - xa;
  const F tg = t * g;
  const F yb2 = t * tg;
  const F ya2 = square(ya);
  const F dx2 = square(dx);

  // Both points are on one curve: yb^2 - ya^2 = xb^3 - xa^3.
  const F xab = xa * xb;
  const auto is_one_curve = yb2 - ya2 == dx * (dx2 + xab + xab + xab);
  if (state.rule(K1B_FAILS(is_one_curve), State::kDamaged)) return state.values();

  // (t*y - ya)^2 = dx^2 * (xa + xb + xr), and y^2 = g.
  const F numerator = yb2 + ya2 - dx2 * (xa + xb + xr);
  const F denominator = t * (ya + ya);
  if (state.rule(is_zero(dx), State::kPosed)) return state.values();           // A = B or A = -B
  if (state.rule(is_zero(denominator), State::kPosed)) return state.values();  // One is infinity.
  fractions = {.unknown = numerator, .sum_y = {}, .denominator = denominator};
  if (state.rule(problems.have(Goal::kXModN), State::kFractions)) return state.values();

  // y(R) = (alpha - beta*y) / gamma
  const F alpha = tg * (xa - xr);
  const F beta = ya * (xb - xr);
  const F gamma = z2 * a.z * b.z * dx * g;
  fractions = {.unknown = numerator * gamma,
               .sum_y = alpha * denominator - beta * numerator,
               .denominator = denominator * gamma};
  return state.otherwise(State::kFractions);
}

// The results of problems with Goal::kOutput, from their fractions and the denominator's inverse.
template <class F>
K1B_INLINE auto recover(const Fractions<F>& fractions, const F& inverse, Affine<F>& sum) {
  Ruling<F, Outcome> outcome;
  sum = {fractions.unknown * inverse, fractions.sum_y * inverse};
  outcome.rule(K1B_FAILS(square(sum.y) == y_squared(sum.x)), Outcome::kDamaged);
  return outcome.otherwise(Outcome::kValid);
}

// The verdicts on any others, from the same.
template <class Rows, class F>
K1B_INLINE auto judge(const Problems<Rows>& problems, const Fractions<F>& fractions,
                      const F& inverse) {
  Ruling<F, Outcome> outcome;
  const auto is_inverse = fractions.denominator * inverse == inverse.from({1});
  if (outcome.rule(K1B_FAILS(is_inverse), Outcome::kDamaged)) return outcome.values();
  const F y = fractions.unknown * inverse;
  if (outcome.rule(square(y) != y_squared(problems.x()), Outcome::kInvalid))
    return outcome.values();
  if (outcome.rule(is_odd(y) != problems.want_odd_key(), Outcome::kInvalid))
    return outcome.values();
  if (outcome.rule(problems.have(Goal::kXModN), Outcome::kValid)) return outcome.values();
  outcome.rule(is_odd(fractions.sum_y * inverse) != problems.have(Goal::kXAndOdd),
               Outcome::kInvalid);
  return outcome.otherwise(Outcome::kValid);
}

}  // namespace k1b::inline K1B_TARGET
