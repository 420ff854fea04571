// Points on y^2 = x^3 + b. No formula uses b, so they serve secp256k1 (b = 7) and every curve
// isomorphic to it. F is Field or HastyField.
#pragma once

#include "cuda/arithmetic/field.h"

namespace k1b {

// Never the point at infinity.
template <class F = Field>
struct Affine {
  F x, y;

  template <class Mode>
  K1B_INLINE Affine<Residue<Mode>> in(const Mode& mode) const {
    return {x.in(mode), y.in(mode)};
  }
};

// (x/z^2, y/z^3), or the point at infinity if z is 0.
template <class F = Field>
struct Jacobian {
  F x, y, z;

  static K1B_INLINE Jacobian from(const Affine<F>& p) {
    return {p.x, p.y, field(1).in(p.x.mode())};
  }

  template <class Mode>
  K1B_INLINE Jacobian<Residue<Mode>> in(const Mode& mode) const {
    return {x.in(mode), y.in(mode), z.in(mode)};
  }
  K1B_INLINE Jacobian<> exact(Lossless proof) const {
    return {x.exact(proof), y.exact(proof), z.exact(proof)};
  }
};

// (x/zz, y/zzz), where zz^3 = zzz^2. For sums that need no doubling.
template <class F>
struct Xyzz {
  F x, y, zz, zzz;

  static K1B_INLINE Xyzz from(const Affine<F>& p) {
    const F one = field(1).in(p.x.mode());
    return {p.x, p.y, one, one};
  }

  K1B_INLINE Jacobian<F> jacobian() const { return {x * zz, y * zzz, zz}; }
};

K1B_INLINE constexpr Affine<> generator() {
  return {field(from_hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798")),
          field(from_hex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8"))};
}

K1B_INLINE bool is_infinity(const Jacobian<>& p) { return is_zero(p.z); }

// x^3 + 7: the y^2 of secp256k1's points with this x, if there are any.
K1B_INLINE Field y_squared(const Field& x) { return square(x) * x + field(7); }

// Whether a point with this z^2 satisfies secp256k1's equation, y^2 = x^3 + 7*z^6. Every result of
// the formulas below does if their inputs do, even where they are not meant to be used.
K1B_INLINE bool is_on_curve(const Field& x, const Field& y, const Field& zz) {
  const Field z6 = square(zz) * zz;
  const Field twice = z6 + z6;
  const Field four_times = twice + twice;
  return square(y) + z6 == square(x) * x + four_times + four_times;
}

// (x*s^2, y*s^3): the coordinates that p has once its z is multiplied by s.
template <class F>
K1B_INLINE Affine<F> rescale(const Affine<F>& p, const F& s) {
  const F ss = square(s);
  return {p.x * ss, p.y * (ss * s)};
}

template <class F>
K1B_INLINE Affine<F> with_sign(Affine<F> p, bool negative) {
  if (negative) p.y = -p.y;
  return p;
}

// Needs p not to be infinity.
K1B_INLINE Affine<> to_affine(const Jacobian<>& p) {
  K1B_BOUND(!is_infinity(p));
  return rescale(Affine<>{p.x, p.y}, inverse(p.z));
}

// 2p, for any p, in 3M + 4S. This is the usual result with z halved, which saves its small factors.
template <class F>
K1B_INLINE Jacobian<F> twice(const Jacobian<F>& p) {
  const F xx = square(p.x);
  const F yy = square(p.y);
  const F slope = xx + half(xx);
  const F xyy = p.x * yy;
  const F x = square_minus_twice(slope, xyy);
  return {x, product_minus_square(slope, xyy - x, yy), p.y * p.z};
}

// A sum whose z is dx times that of its terms, and the powers of dx.
template <class F>
struct Chord {
  F x, y, dx2, dx3;
};

// The sum of two points with the same z, given by one of them, (x, y), and the differences (dx, dy)
// from it to the other. Needs dx != 0.
template <class F>
K1B_INLINE Chord<F> add_along_chord(const F& x, const F& y, const F& dx, const F& dy) {
  const F dx2 = square(dx);
  const F dx3 = dx2 * dx;
  const F v = x * dx2;
  const F sum_x = square_minus_twice(dy, v) - dx3;
  return {sum_x, product_minus_product(dy, v - sum_x, y, dx3), dx2, dx3};
}

// p + q in 8M + 3S. Needs p to be neither infinity, q nor -q. If it is, the result has z = 0.
template <class F>
K1B_INLINE Jacobian<F> add_distinct(const Jacobian<F>& p, const Affine<F>& q) {
  const Affine<F> level = rescale(q, p.z);
  const F dx = level.x - p.x;
  const Chord<F> sum = add_along_chord(p.x, p.y, dx, level.y - p.y);
  return {sum.x, sum.y, p.z * dx};
}

// The same in 8M + 2S.
template <class F>
K1B_INLINE Xyzz<F> add_distinct(const Xyzz<F>& p, const Affine<F>& q) {
  const Chord<F> sum = add_along_chord(p.x, p.y, q.x * p.zz - p.x, q.y * p.zzz - p.y);
  return {sum.x, sum.y, p.zz * sum.dx2, p.zzz * sum.dx3};
}

// p + q, for any p and q.
K1B_INLINE Jacobian<> operator+(const Jacobian<>& p, const Jacobian<>& q) {
  if (is_infinity(p)) return q;
  if (is_infinity(q)) return p;
  const Affine<> a = rescale(Affine<>{p.x, p.y}, q.z);
  const Affine<> b = rescale(Affine<>{q.x, q.y}, p.z);
  if (a.x == b.x) return a.y == b.y ? twice(p) : Jacobian<>{};
  const Field dx = b.x - a.x;
  const Chord<Field> sum = add_along_chord(a.x, a.y, dx, b.y - a.y);
  return {sum.x, sum.y, p.z * q.z * dx};
}

}  // namespace k1b
