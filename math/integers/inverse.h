// Modular inversion by Bernstein and Yang's divsteps, for both p and n. See "Inversion" in
// docs/mathematics.md.
//
// It is written for words of either width. A class W has the types Word, Limb (a signed Word) and
// Wide (twice that), the Wide product(a, b) of two Limbs, and word(a, i) and set_word(a, i, word)
// for the words of a U256.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {
namespace divsteps {

// A signed integer. The top limb has the sign, and the others are in [0, 2^kBits).
template <class W>
struct Signed {
  using Limb = typename W::Limb;
  using Word = typename W::Word;
  static constexpr int kBits = 8 * sizeof(Word) - 2;
  static constexpr int kTop = 32 / sizeof(Word);
  static constexpr Limb kMask = (Limb{1} << kBits) - 1;

  Limb limb[kTop + 1];

  static K1B_ALWAYS_INLINE Signed from(const U256& a) {
    Signed result;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i <= kTop; ++i) {
      const Word below = i > 0 ? W::word(a, i - 1) >> (kBits + 2 - 2 * i) : 0;
      result.limb[i] = static_cast<Limb>(below | (i < kTop ? W::word(a, i) << 2 * i : 0)) & kMask;
    }
    return result;
  }

  // Needs a value in [0, 2^256).
  K1B_ALWAYS_INLINE U256 to_unsigned() const {
    K1B_BOUND(limb[kTop] >> 2 * kTop == 0);
    U256 result;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < kTop; ++i) {
      W::set_word(result, i,
                  static_cast<Word>(limb[i]) >> (2 * i) | static_cast<Word>(limb[i + 1])
                                                              << (kBits - 2 * i));
    }
    return result;
  }

  K1B_ALWAYS_INLINE Word low() const { return static_cast<Word>(limb[0]); }
  K1B_ALWAYS_INLINE Limb is_negative() const { return limb[kTop] < 0 ? 1 : 0; }

  K1B_ALWAYS_INLINE bool is_zero() const {
    Limb any = 0;
    K1B_ALWAYS_UNROLL
    for (const Limb each : limb) any |= each;
    return any == 0;
  }
};

// (u*a + v*b + w*c) / 2^(kBits * Drop). The division must be exact.
template <int Drop, class W, class Limb>
K1B_ALWAYS_INLINE Signed<W> combine(Limb u, const Signed<W>& a, Limb v, const Signed<W>& b,
                                    Limb w = 0, const Signed<W>& c = {}) {
  constexpr int kTop = Signed<W>::kTop;
  Signed<W> result;
  typename W::Wide sum = 0;
  K1B_ALWAYS_UNROLL
  for (int i = 0; i <= kTop; ++i) {
    sum += W::product(u, a.limb[i]) + W::product(v, b.limb[i]) + W::product(w, c.limb[i]);
    if (i < Drop) {
      K1B_BOUND((sum & result.kMask) == 0);
    } else if (i - Drop < kTop) {
      result.limb[i - Drop] = static_cast<Limb>(sum) & result.kMask;
    }
    if (i - Drop < kTop) sum >>= result.kBits;
  }
  result.limb[kTop] = static_cast<Limb>(sum);
  K1B_BOUND(result.limb[kTop] == sum);
  return result;
}

// What kBits divsteps do: 2^kBits * (f', g') = (u*f + v*g, q*f + r*g), where |u| + |v| and
// |q| + |r| are at most 2^kBits.
template <class Limb>
struct Transition {
  Limb u = 1, v = 0, q = 0, r = 1;
};

// 1/m modulo a word, for odd m, by Newton's method: m is right to 3 bits, and each round doubles
// that.
template <class Word>
K1B_ALWAYS_INLINE constexpr Word word_inverse(Word m) {
  Word inverse = m;
  K1B_ALWAYS_UNROLL
  for (size_t bits = 3; bits < 8 * sizeof m; bits *= 2) inverse *= 2 - m * inverse;
  return inverse;
}

// The inversion of a mod m. Throughout, f = d*a and g = e*a (mod m), and d and e are in (-2m, m).
// It ends on g = 0, not on a count of steps, so the answer does not rest on the bound of 590 steps.
template <class W>
struct Progress {
  using Limb = typename W::Limb;
  using Word = typename W::Word;

  Signed<W> f, g, d, e;

  // Needs a < m.
  static K1B_ALWAYS_INLINE Progress start(const U256& a, const Signed<W>& m) {
    return {m, Signed<W>::from(a), {}, {1}};
  }

  K1B_ALWAYS_INLINE void apply(const Transition<Limb>& t, const Signed<W>& m) {
    const Signed<W> next_f = combine<1>(t.u, f, t.v, g);
    g = combine<1>(t.q, f, t.r, g);
    f = next_f;
    const Signed<W> next_d = combine_mod(t.u, t.v, m);
    e = combine_mod(t.q, t.r, m);
    d = next_d;
  }

  // Needs g to be 0. Then f is 1 or -1, and the inverse is f*d. That goes from (-2m, m) to (-m, m)
  // to [0, m).
  K1B_ALWAYS_INLINE U256 finish(const Signed<W>& m) const {
    const Limb sign = 1 - 2 * f.is_negative();
    const Signed<W> near = combine<0>(sign, d, sign * d.is_negative(), m);
    U256 result = combine<0>(Limb{1}, near, near.is_negative(), m).to_unsigned();
    K1B_LIVE(result);
    return result;
  }

 private:
  // (u*d + v*e) / 2^kBits mod m. It adds m to whichever of d and e is negative, and then takes off
  // the multiple that clears the low bits.
  K1B_ALWAYS_INLINE Signed<W> combine_mod(Limb u, Limb v, const Signed<W>& m) const {
    Limb w = u * d.is_negative() + v * e.is_negative();
    const Word rest = static_cast<Word>(u) * d.low() + static_cast<Word>(v) * e.low() +
                      static_cast<Word>(w) * m.low();
    w -= static_cast<Limb>(rest * word_inverse(m.low())) & m.kMask;
    return combine<1>(u, d, v, e, w, m);
  }
};

struct Words32 {
  using Word = uint32_t;
  using Limb = int32_t;
  using Wide = int64_t;

  static K1B_INLINE Word word(const U256& a, int i) { return a.word[i]; }
  static K1B_INLINE void set_word(U256& a, int i, Word word) { a.word[i] = word; }
  static K1B_INLINE Wide product(Limb a, Limb b) { return Wide{a} * b; }
};

// Takes 30 divsteps, which the low 30 bits of f and g decide, with no branch that would part a
// GPU's threads. `delta2` is twice the paper's delta.
K1B_INLINE Transition<int32_t> take_steps(int32_t& delta2, uint32_t f, uint32_t g) {
  Transition<int32_t> t;
  K1B_UNROLL
  for (int i = 0; i < Signed<Words32>::kBits; ++i) {
    const int32_t odd = static_cast<int32_t>(g & 1);
    const bool swap = odd != 0 && delta2 > 0;
    const int32_t sign = swap ? -1 : odd;  // g becomes (g + sign*f) / 2.
    const Transition<int32_t> next = {2 * (swap ? t.q : t.u), 2 * (swap ? t.r : t.v),
                                      t.q + sign * t.u, t.r + sign * t.v};
    const uint32_t sum = g + static_cast<uint32_t>(sign) * f;
    f = swap ? g : f;
    g = sum >> 1;
    delta2 = (swap ? -delta2 : delta2) + 2;
    t = next;
  }
  return t;
}

}  // namespace divsteps

// 1/a mod an odd prime, or 0 if a is 0. Needs a < modulus.
K1B_INLINE U256 inverse_mod(const U256& a, const U256& modulus) {
  using namespace divsteps;
  K1B_BOUND(a < modulus);
  const auto m = Signed<Words32>::from(modulus);
  auto progress = Progress<Words32>::start(a, m);
  int32_t delta2 = 1;
  K1B_NO_UNROLL
  for ([[maybe_unused]] int round = 0; !progress.g.is_zero(); ++round) {
    K1B_BOUND(round < 20);
    progress.apply(take_steps(delta2, progress.f.low(), progress.g.low()), m);
  }
  return progress.finish(m);
}

}  // namespace k1b::inline K1B_TARGET
