// From a*P and b*G to a verdict. See "Verifying without a square root" in docs/mathematics.md.
//
// Each way to a verdict first checks its points against their curve. No input can fail that, so a
// failure is the device's: see "Self-checks" there.
#pragma once

#include "math/checks/checks.h"
#include "math/checks/outcome.h"

namespace k1b {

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

// A multiple of P, computed without P's y: a point of the curve that scaling by y gives.
struct Scaled {
  Jacobian<> point;

  // P itself. With g = x^3 + 7 = y^2, it is (g*x, g^2).
  static K1B_INLINE Affine<> key(const Field& x) {
    const Field g = y_squared(x);
    return {g * x, square(g)};
  }

  // The same multiple on secp256k1.
  K1B_INLINE Jacobian<> unscale(const Field& y) const { return {point.x, point.y, point.z * y}; }
};

// What a verdict still needs, as numerators over one denominator that is never zero.
struct Fractions {
  union {
    Field sum_x;  // For Goal::kOutput: x(R).
    Field key_y;  // For the others: the y that P must have.
  };
  Field sum_y;  // y(R), unless the goal is kXModN.
  Field denominator;

  K1B_INLINE Seal seal() const { return Seal() << key_y.bits << sum_y.bits << denominator.bits; }
};

// P's y, if P exists.
K1B_INLINE Field y_candidate(const Problem& problem) {
  const Field y = root_candidate(y_squared(problem.x));
  return is_odd(y) == (problem.parity != 0) ? y : -y;
}

// Concludes any problem, from its y_candidate.
K1B_INLINE State conclude_with_root(const Problem& problem, const Field& y, const Scaled& a,
                                    const Jacobian<>& b, Fractions& fractions) {
  const Field g = y_squared(problem.x);
  const Field yy = square(y);
  if (yy != g) return K1B_FAILS(yy == -g) ? State::kDamaged : State::kRejected;
  const Jacobian<> r = a.unscale(y) + b;
  if (is_infinity(r)) return State::kRejected;
  const Field zz = square(r.z);
  if (problem.goal == Goal::kOutput) {
    fractions = {.sum_x = r.x * r.z, .sum_y = r.y, .denominator = zz * r.z};
    return State::kFractions;
  }
  if (K1B_FAILS(is_on_curve(r.x, r.y, zz))) return State::kDamaged;
  if (problem.goal == Goal::kXModN) {
    if (r.x == problem.target * zz) return State::kAccepted;
    if (!has_second_x(problem.target.bits)) return State::kRejected;
    if (r.x != (problem.target + field(group_order())) * zz) return State::kRejected;
    return State::kAccepted;
  }
  if (r.x != problem.target * zz) return State::kRejected;
  const Field zzz = zz * r.z;
  fractions = {.key_y = y * zzz, .sum_y = r.y, .denominator = zzz};
  return State::kFractions;
}

// Solves x(a*P + b*G) = target for P's y. Returns kPosed, with nothing decided, for the rare
// problems that the chord's equation does not cover.
K1B_INLINE State solve_for_y(const Problem& problem, const Scaled& scaled, const Jacobian<>& b,
                             Fractions& fractions) {
  if (problem.goal == Goal::kXModN && has_second_x(problem.target.bits)) return State::kPosed;

  // At the common z = a.z * b.z * y, the two points are (xa, ya) and (xb, t*y).
  const Jacobian<>& a = scaled.point;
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
  const Field yb2 = t * tg;
  const Field ya2 = square(ya);
  const Field dx2 = square(dx);

  // Both points are on one curve: yb^2 - ya^2 = xb^3 - xa^3.
  const Field xab = xa * xb;
  if (K1B_FAILS(yb2 - ya2 == dx * (dx2 + xab + xab + xab))) return State::kDamaged;

  // (t*y - ya)^2 = dx^2 * (xa + xb + xr), and y^2 = g.
  const Field numerator = yb2 + ya2 - dx2 * (xa + xb + xr);
  const Field denominator = t * (ya + ya);
  if (is_zero(dx)) return State::kPosed;           // The points are equal or opposite.
  if (is_zero(denominator)) return State::kPosed;  // One of them is infinity.
  if (problem.goal == Goal::kXModN) {
    fractions = {.key_y = numerator, .sum_y = {}, .denominator = denominator};
    return State::kFractions;
  }

  // y(R) = (alpha - beta*y) / gamma
  const Field alpha = tg * (xa - xr);
  const Field beta = ya * (xb - xr);
  const Field gamma = z2 * a.z * b.z * dx * g;
  fractions = {.key_y = numerator * gamma,
               .sum_y = alpha * denominator - beta * numerator,
               .denominator = denominator * gamma};
  return State::kFractions;
}

// The result of a problem with Goal::kOutput, from its fractions and their denominator's inverse.
K1B_INLINE Outcome recover(const Fractions& fractions, const Field& inverse, Affine<>& sum) {
  sum = {fractions.sum_x * inverse, fractions.sum_y * inverse};
  if (K1B_FAILS(square(sum.y) == y_squared(sum.x))) return Outcome::kDamaged;
  return Outcome::kValid;
}

// The verdict on any other, from the same.
K1B_INLINE Outcome judge(const Problem& problem, const Fractions& fractions, const Field& inverse) {
  if (K1B_FAILS(fractions.denominator * inverse == field(1))) return Outcome::kDamaged;
  const Field y = fractions.key_y * inverse;
  if (square(y) != y_squared(problem.x)) return Outcome::kInvalid;
  if (is_odd(y) != (problem.parity != 0)) return Outcome::kInvalid;
  if (problem.goal == Goal::kXModN) return Outcome::kValid;
  const bool odd = is_odd(fractions.sum_y * inverse);
  if (odd != (problem.goal == Goal::kXAndOdd)) return Outcome::kInvalid;
  return Outcome::kValid;
}

}  // namespace k1b
