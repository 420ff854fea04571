// From A = a*P and B = b*G to a verdict. See "Verifying without a square root" in
// docs/mathematics.md.
//
// A is computed without knowing P's y. With g = x^3 + 7, the point (g*x, g^2) stands in for P on an
// isomorphic curve, and a result (X, Y, Z) there is (X, Y, Z*y) on secp256k1.
#pragma once

#include "cuda/checks/checks.h"

namespace k1b {

enum class State : uint32_t { kRejected, kAccepted, kPending };

// Two quotients that wait for an inversion. For Goal::kOutput they are x(R) and y(R). For the other
// goals they are the y that P must have, and y(R).
struct Quotients {
  Field first, second, denominator;
};

K1B_INLINE Affine<> stand_in_for(const Field& x) {
  const Field g = y_squared(x);
  return {g * x, square(g)};
}

// P's y, if P exists.
K1B_INLINE Field y_candidate(const Problem& problem) {
  const Field y = root_candidate(y_squared(problem.x));
  return is_odd(y) == problem.odd ? y : -y;
}

// Concludes any problem, from its y_candidate.
K1B_INLINE State conclude_with_root(const Problem& problem, const Field& y, Jacobian<> a,
                                    const Jacobian<>& b, Quotients& quotients) {
  if (square(y) != y_squared(problem.x)) return State::kRejected;
  a.z = a.z * y;
  const Jacobian<> r = a + b;
  if (is_infinity(r)) return State::kRejected;
  const Field zz = square(r.z);
  if (problem.goal == Goal::kOutput) {
    quotients = {r.x * r.z, r.y, zz * r.z};
    return State::kPending;
  }
  if (problem.goal == Goal::kXModN) {
    if (r.x == problem.target * zz) return State::kAccepted;
    if (!has_second_x(problem.target.bits)) return State::kRejected;
    if (r.x != (problem.target + field(group_order())) * zz) return State::kRejected;
    return State::kAccepted;
  }
  if (r.x != problem.target * zz) return State::kRejected;
  const Field zzz = zz * r.z;
  quotients = {y * zzz, r.y, zzz};
  return State::kPending;
}

// Solves x(A + B) = target for P's y. Returns false, with nothing decided, for the rare problems
// that the chord's equation does not cover.
K1B_INLINE bool solve_for_y(const Problem& problem, const Jacobian<>& a, const Jacobian<>& b,
                            Quotients& quotients) {
  if (problem.goal == Goal::kXModN && has_second_x(problem.target.bits)) return false;

  // At the common z = a.z * b.z * y, the two points are (xa, ya) and (xb, t*y).
  const Field g = y_squared(problem.x);
  const Field za2 = g * square(a.z);
  const Field zb2 = square(b.z);
  const Field xa = a.x * zb2;
  const Field xb = b.x * za2;
  const Field ya = a.y * zb2 * b.z;
  const Field t = b.y * za2 * a.z;
  const Field z2 = za2 * zb2;
  const Field xr = problem.target * z2;
  const Field dx = xb - xa;
  const Field tg = t * g;

  // (t*y - ya)^2 = dx^2 * (xa + xb + xr), and y^2 = g.
  const Field numerator = t * tg + square(ya) - square(dx) * (xa + xb + xr);
  const Field denominator = t * (ya + ya);
  if (is_zero(dx)) return false;           // A = B or A = -B
  if (is_zero(denominator)) return false;  // A or B is infinity.
  if (problem.goal == Goal::kXModN) {
    quotients = {numerator, {}, denominator};
    return true;
  }

  // y(R) = (alpha - beta*y) / gamma
  const Field alpha = tg * (xa - xr);
  const Field beta = ya * (xb - xr);
  const Field gamma = z2 * a.z * b.z * dx * g;
  quotients = {numerator * gamma, alpha * denominator - beta * numerator, denominator * gamma};
  return true;
}

// The verdict on a pending problem with a target, once the denominator has been inverted.
K1B_INLINE bool meets_goal(const Problem& problem, const Quotients& inverted) {
  const Field y = inverted.first * inverted.denominator;
  if (square(y) != y_squared(problem.x)) return false;
  if (is_odd(y) != problem.odd) return false;
  if (problem.goal == Goal::kXModN) return true;
  const bool odd = is_odd(inverted.second * inverted.denominator);
  if (odd != (problem.goal == Goal::kXAndOdd)) return false;
  return true;
}

}  // namespace k1b
