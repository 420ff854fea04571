// Points on y^2 = x^3 + b, over any field F that keeps the contract of field.h. No formula uses b,
// so they serve secp256k1 (b = 7) and every curve isomorphic to it.
#pragma once

#include <type_traits>

#include "math/field.h"

namespace k1b::inline K1B_TARGET {

// Never the point at infinity.
template <class F>
struct Affine {
  F x, y;

  // From the looser type that products may have.
  template <class Field>
  K1B_ALWAYS_INLINE operator Affine<Field>() const {  // NOLINT(google-explicit-constructor)
    return {x, y};
  }
};

// (x/z^2, y/z^3), or the point at infinity if z is 0.
template <class F>
struct Jacobian {
  F x, y, z;

  static K1B_INLINE Jacobian from(const Affine<F>& p) { return {p.x, p.y, p.x.from({1})}; }

  static K1B_INLINE Jacobian infinity(const F& like) {
    const F zero = like.from({0});
    return {zero, zero, zero};
  }
};

// (x/zz, y/zzz), where zz^3 = zzz^2. For sums that need no doubling.
template <class F>
struct Xyzz {
  F x, y, zz, zzz;

  static K1B_INLINE Xyzz from(const Affine<F>& p) {
    const F one = p.x.from({1});
    return {p.x, p.y, one, one};
  }

  static K1B_INLINE Xyzz infinity(const F& like) {
    const F zero = like.from({0});
    return {zero, zero, zero, zero};
  }

  K1B_INLINE Jacobian<F> jacobian() const { return {x * zz, y * zzz, zz}; }
};

K1B_INLINE constexpr Affine<U256> generator() {
  return {from_hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"),
          from_hex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8")};
}

template <class F>
K1B_INLINE MaskOf<F> is_infinity(const Jacobian<F>& p) {
  return is_zero(p.z);
}

// x^3 + 7: the y^2 of secp256k1's points with this x, if there are any.
template <class F>
K1B_INLINE F y_squared(const F& x) {
  return square(x) * x + x.from({7});
}

// Whether a point with this z^2 satisfies secp256k1's equation, y^2 = x^3 + 7*z^6. Every result of
// the formulas below does if their inputs do, even where they are not meant to be used.
template <class F>
K1B_INLINE MaskOf<F> is_on_curve(const F& x, const F& y, const F& zz) {
  const F z6 = square(zz) * zz;
  const auto twice = z6 + z6;
  const auto four_times = twice + twice;
  return square(y) + z6 == square(x) * x + four_times + four_times;
}

// (x*s^2, y*s^3): the coordinates that p has once its z is multiplied by s.
template <class F>
K1B_ALWAYS_INLINE auto rescale(const Affine<F>& p, const F& s) {
  const auto [ss, ys] = square_and_product(s, p.y, s);
  const auto [x, y] = products(p.x, ss, ys, ss);
  return Affine<std::remove_const_t<decltype(x)>>{x, y};
}

template <class F>
K1B_ALWAYS_INLINE Affine<F> with_sign(Affine<F> p, const MaskOf<F>& negative) {
  update(p.y, negative, [&]() K1B_INLINE_LAMBDA { return -p.y; });
  return p;
}

// 2p, for any p, in 3M + 4S. This is the usual result with z halved, which saves its small factors.
template <class F>
K1B_ALWAYS_INLINE Jacobian<F> twice(const Jacobian<F>& p) {
  const auto [yy, xx] = squares(p.y, p.x);  // In the order of their first uses.
  const auto slope = xx + half(xx);
  const auto [xyy, z] = products(p.x, yy, p.z, p.y);
  const auto x = square_minus_twice(slope, xyy);
  return {x, product_minus_square(slope, xyy - x, yy), z};
}

// A sum whose z is dx times that of its terms, and dx^3.
template <class F>
struct Chord {
  F x, y, dx3;
};

// The sum of two points with the same z, given by one of them, (x, y), the differences (dx, dy)
// from it to the other, and dx^2. Needs dx != 0.
template <class F>
K1B_ALWAYS_INLINE Chord<F> add_along_chord(const F& x, const F& y, const auto& dx, const auto& dy,
                                           const auto& dx2) {
  const auto [dx3, v] = products(dx2, dx, x, dx2);
  const auto sum_x = square_minus_twice(dy, v) - dx3;
  return {sum_x, product_minus_product(dy, v - sum_x, y, dx3), dx3};
}

// p + q in 8M + 3S. Needs p to be neither infinity, q nor -q. If it is, the result has z = 0.
template <class F>
K1B_ALWAYS_INLINE Jacobian<F> add_distinct(const Jacobian<F>& p, const Affine<F>& q) {
  const auto level = rescale(q, p.z);
  const auto dx = level.x - p.x;
  const auto dy = level.y - p.y;
  const auto [dx2, z] = square_and_product(dx, p.z, dx);
  const Chord<F> sum = add_along_chord(p.x, p.y, dx, dy, dx2);
  return {sum.x, sum.y, z};
}

// The same in 8M + 2S.
template <class F>
K1B_ALWAYS_INLINE Xyzz<F> add_distinct(const Xyzz<F>& p, const Affine<F>& q) {
  const auto dx = q.x * p.zz - p.x;
  const auto dy = q.y * p.zzz - p.y;
  const F dx2 = square(dx);
  const Chord<F> sum = add_along_chord(p.x, p.y, dx, dy, dx2);
  return {sum.x, sum.y, p.zz * dx2, p.zzz * sum.dx3};
}

// Adds a term to a sum, in the rows that have one. Where the sum is still `empty`, the term takes
// its place. Needs the two to be distinct in the others.
template <class Point, class F>
K1B_ALWAYS_INLINE void add_term(Point& sum, MaskOf<F>& empty, const Affine<F>& term,
                                const MaskOf<F>& has_term) {
  update(sum, has_term && empty, [&]() K1B_INLINE_LAMBDA { return Point::from(term); });
  update(sum, has_term && !empty, [&]() K1B_INLINE_LAMBDA { return add_distinct(sum, term); });
  empty = empty && !has_term;
}

// p + q, given 1/(q.x - p.x). In 2M + 1S.
template <class F>
K1B_INLINE Affine<F> add_affine(const Affine<F>& p, const Affine<F>& q, const F& inverse_dx) {
  const F slope = (q.y - p.y) * inverse_dx;
  const F x = square(slope) - (p.x + q.x);
  return {x, slope * (p.x - x) - p.y};
}

// p + q, for any p and q.
template <class F>
K1B_INLINE Jacobian<F> operator+(const Jacobian<F>& p, const Jacobian<F>& q) {
  Jacobian<F> sum = q;
  update(sum, is_infinity(q), [&] { return p; });
  update(sum, !is_infinity(p) && !is_infinity(q), [&] {
    const Affine<F> a = rescale(Affine<F>{p.x, p.y}, q.z);
    const Affine<F> b = rescale(Affine<F>{q.x, q.y}, p.z);
    const F dx = b.x - a.x;
    const F dy = b.y - a.y;
    Jacobian<F> finite = {};
    const auto equal = is_zero(dx) && is_zero(dy);
    update(finite, equal, [&] { return twice(p); });
    update(finite, !equal, [&] {
      const Chord<F> chord = add_along_chord(a.x, a.y, dx, dy, square(dx));
      return Jacobian<F>{chord.x, chord.y, p.z * q.z * dx};  // For opposite points, z is 0.
    });
    return finite;
  });
  return sum;
}

}  // namespace k1b::inline K1B_TARGET
