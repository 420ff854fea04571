// Sums of points on secp256k1 that have no exceptional case, by the formulas of Renes, Costello and
// Batina. V has eight lanes, as in vector.h. See "One row across the lanes" in docs/mathematics.md.
#pragma once

#include "cpu/spread/vector.h"
#include "math/curve/multiples.h"

namespace k1b::inline K1B_TARGET {

// (x/z, y/z), or the point at infinity if z is 0.
template <class F>
struct Projective {
  F x, y, z;

  Jacobian<F> jacobian() const { return {x * z, y * square(z), z}; }
};

template <class V>
K1B_ALWAYS_INLINE auto times_21(const V& a) {
  return times_seven(thrice(a));
}

// The sum of two points, from xx = x1*x2 and xy = x1*y2 + x2*y1, and the like.
template <class V>
K1B_ALWAYS_INLINE Projective<V> sum_from(const auto& xx, const auto& yy, const auto& zz,
                                         const V& xy, const V& yz, const auto& xz) {
  const auto zz21 = times_21(zz);
  const V plus = yy + zz21;
  const V minus = yy - zz21;
  const V xz21 = times_21(xz);
  const V minus_xx3 = -thrice(xx);
  return {product_minus_product(xy, minus, yz, xz21),
          product_minus_product(plus, minus, minus_xx3, xz21),
          product_minus_product(yz, plus, minus_xx3, xy)};
}

// p += q, in each lane.
template <class V>
[[gnu::noinline]] void add_to(Projective<V>& p, const Projective<V>& q) {
  const auto xx = p.x * q.x;
  const auto yy = p.y * q.y;
  const auto zz = p.z * q.z;
  const auto xy = (p.x + p.y) * (q.x + q.y);
  const auto yz = (p.y + p.z) * (q.y + q.z);
  const auto xz = (p.x + p.z) * (q.x + q.z);
  p = sum_from<V>(xx, yy, zz, xy - (xx + yy), yz - (yy + zz), xz - (xx + zz));
}

template <class V>
K1B_ALWAYS_INLINE void set_lanes(Projective<V>& p, uint32_t lanes, const Projective<V>& q) {
  p = {choose(lanes, q.x, p.x), choose(lanes, q.y, p.y), choose(lanes, q.z, p.z)};
}

// The same in the lanes whose bits are set.
template <class V>
[[gnu::noinline]] void add_to(Projective<V>& p, uint32_t lanes, const Affine<V>& q) {
  const auto xx = p.x * q.x;
  const auto yy = p.y * q.y;
  const auto xy = (p.x + p.y) * (q.x + q.y);
  const auto yz = q.y * p.z;
  const auto xz = q.x * p.z;
  set_lanes(p, lanes, sum_from<V>(xx, yy, p.z, xy - (xx + yy), yz + p.y, xz + p.x));
}

// p *= 1 + 2w, in the lanes whose bits are set.
template <class V>
[[gnu::noinline]] void multiply_by_root_of_minus_3(Projective<V>& p, uint32_t lanes) {
  const auto turned = p.x * V::from(beta_power(1));
  const auto xx = p.x * p.x;
  const auto yy = p.y * p.y;
  const auto zz21 = times_21(p.z * p.z);
  const V x = p.x + turned + turned;
  set_lanes<V>(p, lanes, {x * (yy + zz21), p.y * (yy - thrice(zz21)), x * -thrice(xx)});
}

// The formula of sum_from for two points alone, with its products side by side. Each has its x, y
// and z in the first three lanes.
template <class V, class Loose>
[[gnu::noinline]] auto add_across(const Loose& p, const Loose& q) {
  constexpr uint32_t kPairs = 0b0011'1000;
  const auto with_pairs = [](const auto& a) K1B_INLINE_LAMBDA {  // x, y, z, x + y, y + z, x + z
    const auto first = permuted<0, 1, 2, 0, 1, 0, 0, 0>(a);
    return choose(kPairs, first + permuted<0, 0, 0, 1, 2, 2, 0, 0>(a), first);
  };
  const auto products = with_pairs(p) * with_pairs(q);
  const auto own =
      choose(kPairs, products - with_pairs(products), products);  // xx, yy, zz, xy, yz, xz
  const auto scaled = choose(0b0010'0100, times_21(own), choose(0b01, thrice(own), own));

  // 3xx, yy + 21zz, yy - 21zz, xy, yz, 21xz, -yz
  const auto other = permuted<0, 2, 1, 0, 0, 0, 4, 0>(scaled);
  const V parts = choose(0b0100'0000, -other,
                         choose(0b0100, other - scaled, choose(0b0010, other + scaled, scaled)));
  const auto halves =
      permuted<3, 1, 4, 0, 6, 0, 0, 0>(parts) * permuted<2, 2, 1, 0, 5, 5, 3, 0>(parts);
  return halves + permuted<4, 5, 6, 7, 0, 1, 2, 3>(halves);
}

// The sum of all eight lanes' points, in the first three lanes.
template <class V>
[[gnu::noinline]] V sum_of_lanes(const Projective<V>& p) {
  using Loose = decltype(V() * V() + V() * V());
  Loose tree[15];  // Eight points, and then the sum of each two before.
  for (size_t lane = 0; lane < 8; ++lane) {
    V point = {};
    set_lane(point, 0, p.x, lane);
    set_lane(point, 1, p.y, lane);
    set_lane(point, 2, p.z, lane);
    tree[lane] = choose(0, Loose{}, point);
  }
  for (size_t i = 0; i < 7; ++i) tree[8 + i] = add_across<V>(tree[2 * i], tree[2 * i + 1]);
  return tree[14];
}

}  // namespace k1b::inline K1B_TARGET
