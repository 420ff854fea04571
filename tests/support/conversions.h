// Between the device code's values and OpenSSL's.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "cuda/arithmetic/field.h"
#include "math/integers/scalar.h"
#include "programs/generator/random.h"

namespace k1b::vectors {

inline void PrintTo(const Int& a, std::ostream* out) { *out << a.hex(); }
inline void PrintTo(const Point& a, std::ostream* out) { *out << a.x.hex() << ',' << a.y.hex(); }

}  // namespace k1b::vectors

namespace k1b::test {

using vectors::g;
using vectors::Int;
using vectors::n;
using vectors::p;
using vectors::Point;
using vectors::Random;

using GpuScalar = Scalar<CarryChains>;

template <int N = 8>
Uint<N> words(const Int& a) {
  std::array<uint8_t, sizeof(Uint<N>)> bytes{};
  a.to_bytes(bytes);
  std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<Uint<N>>(bytes);
}

template <int N>
Int integer(const Uint<N>& a) {
  auto bytes = std::bit_cast<std::array<uint8_t, sizeof a>>(a);
  std::reverse(bytes.begin(), bytes.end());
  return Int::from_bytes(bytes);
}

inline Field element(const Int& a) { return field(words(a)); }

template <class Mode>
Int residue(const Residue<Mode>& a) {
  return integer(a.bits) % p();
}

inline Affine<Field> affine(const Point& a) { return {element(a.x), element(a.y)}; }

// With a random z, or any x and y for infinity.
inline Jacobian<Field> jacobian(const Point& a, Random& random) {
  const Int z = random.edge_scalar();
  if (a.is_infinity()) {  // With y^2 = x^3, as the formulas leave it.
    return {element(z * z % p()), element(z * z * z % p()), element(random.pick<Int>({0, p()}))};
  }
  return {element(a.x * z * z % p()), element(a.y * z * z * z % p()), element(z)};
}

template <class F = Field>
Point point(const Jacobian<F>& a) {
  const Int w = inverse_mod(residue(a.z), p());
  return {residue(a.x) * w * w % p(), residue(a.y) * w * w * w % p()};
}

}  // namespace k1b::test
