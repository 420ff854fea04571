// Modular inversion by Bernstein and Yang's divsteps, for both p and n. See "Inversion" in
// docs/mathematics.md.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {
namespace divsteps {

constexpr int kBits = 30;
constexpr int32_t kMask = (1 << kBits) - 1;

// A signed integer in base 2^30. The top limb has the sign, and the others are in [0, 2^30).
struct Signed {
  int32_t limb[9];

  static K1B_INLINE Signed from(U256 a) {
    Signed result;
    K1B_UNROLL
    for (int32_t& limb : result.limb) {
      limb = static_cast<int32_t>(a.word[0] & kMask);
      a = shift_right(a, kBits);
    }
    return result;
  }

  // Needs a value in [0, 2^256).
  K1B_INLINE U256 to_unsigned() const {
    K1B_BOUND(limb[8] >> 16 == 0);
    U256 result;
    K1B_UNROLL
    for (int i = 0; i < 8; ++i) {
      result.word[i] = static_cast<uint32_t>(limb[i]) >> (2 * i) |
                       static_cast<uint32_t>(limb[i + 1]) << (kBits - 2 * i);
    }
    return result;
  }

  K1B_INLINE int32_t is_negative() const { return limb[8] < 0 ? 1 : 0; }

  K1B_INLINE bool is_zero() const {
    int32_t any = 0;
    K1B_UNROLL
    for (const int32_t each : limb) any |= each;
    return any == 0;
  }
};

// (u*a + v*b + w*c) / 2^(30 * Drop). The division must be exact.
template <int Drop>
K1B_INLINE Signed combine(int32_t u, const Signed& a, int32_t v, const Signed& b, int32_t w = 0,
                          const Signed& c = {}) {
  Signed result;
  int64_t sum = 0;
  K1B_UNROLL
  for (int i = 0; i < 9; ++i) {
    sum += int64_t{u} * a.limb[i] + int64_t{v} * b.limb[i] + int64_t{w} * c.limb[i];
    if (i < Drop) {
      K1B_BOUND((sum & kMask) == 0);
    } else if (i - Drop < 8) {
      result.limb[i - Drop] = static_cast<int32_t>(sum & kMask);
    }
    if (i - Drop < 8) sum >>= kBits;
  }
  result.limb[8] = static_cast<int32_t>(sum);
  K1B_BOUND(result.limb[8] == sum);
  return result;
}

// What 30 divsteps do: 2^30 * (f', g') = (u*f + v*g, q*f + r*g), where |u| + |v| and |q| + |r| are
// at most 2^30.
struct Transition {
  int32_t u = 1, v = 0, q = 0, r = 1;
};

// Takes 30 divsteps, which the low 30 bits of f and g decide. `delta2` is twice the paper's delta.
K1B_INLINE Transition take_steps(int32_t& delta2, uint32_t f, uint32_t g) {
  Transition t;
  K1B_UNROLL
  for (int i = 0; i < kBits; ++i) {
    const int32_t odd = static_cast<int32_t>(g & 1);
    const bool swap = odd != 0 && delta2 > 0;
    const int32_t sign = swap ? -1 : odd;  // g becomes (g + sign*f) / 2.
    const Transition next = {2 * (swap ? t.q : t.u), 2 * (swap ? t.r : t.v), t.q + sign * t.u,
                             t.r + sign * t.v};
    const uint32_t sum = g + static_cast<uint32_t>(sign) * f;
    f = swap ? g : f;
    g = sum >> 1;
    delta2 = (swap ? -delta2 : delta2) + 2;
    t = next;
  }
  return t;
}

// 1/m mod 2^32 for odd m, by Newton's method: m is right to 3 bits, and each round doubles that.
K1B_INLINE constexpr uint32_t word_inverse(uint32_t m) {
  uint32_t inverse = m;
  for (int i = 0; i < 4; ++i) inverse *= 2 - m * inverse;
  return inverse;
}

// (u*d + v*e) / 2^30 mod m. Takes and gives values in (-2m, m).
K1B_INLINE Signed combine_mod(int32_t u, const Signed& d, int32_t v, const Signed& e,
                              const Signed& m) {
  const auto low = [](int32_t factor, const Signed& a) {
    return static_cast<uint32_t>(factor) * static_cast<uint32_t>(a.limb[0]);
  };
  // Add m to whichever of d and e is negative, then take off the multiple that clears 30 bits.
  int32_t w = u * d.is_negative() + v * e.is_negative();
  const uint32_t rest = low(u, d) + low(v, e) + low(w, m);
  w -= static_cast<int32_t>((rest * word_inverse(low(1, m))) & kMask);
  return combine<1>(u, d, v, e, w, m);
}

}  // namespace divsteps

// 1/a mod an odd prime, or 0 if a is 0. Needs a < modulus.
K1B_INLINE U256 inverse_mod(const U256& a, const U256& modulus) {
  using divsteps::combine;
  using divsteps::Signed;
  K1B_BOUND(a < modulus);
  const Signed m = Signed::from(modulus);

  // Throughout, f = d*a and g = e*a (mod m). The loop ends on g = 0, not on a count of steps, so
  // the answer does not rest on the bound of 590 steps.
  Signed f = m;
  Signed g = Signed::from(a);
  Signed d = {};
  Signed e = {1};
  int32_t delta2 = 1;
  K1B_NO_UNROLL
  for ([[maybe_unused]] int round = 0; !g.is_zero(); ++round) {
    K1B_BOUND(round < 20);
    const divsteps::Transition t = divsteps::take_steps(delta2, static_cast<uint32_t>(f.limb[0]),
                                                        static_cast<uint32_t>(g.limb[0]));
    const Signed next_f = combine<1>(t.u, f, t.v, g);
    g = combine<1>(t.q, f, t.r, g);
    f = next_f;
    const Signed next_d = combine_mod(t.u, d, t.v, e, m);
    e = combine_mod(t.q, d, t.r, e, m);
    d = next_d;
  }

  // Now f is 1 or -1, and the inverse is f*d. Bring it from (-2m, m) to (-m, m) to [0, m).
  const int32_t sign = 1 - 2 * f.is_negative();
  d = combine<0>(sign, d, sign * d.is_negative(), m);
  U256 result = combine<0>(1, d, d.is_negative(), m).to_unsigned();
  K1B_LIVE(result);
  return result;
}

}  // namespace k1b::inline K1B_TARGET
