// math/integers/inverse.h in words of 64 bits, taking each run of even divsteps at once.
#pragma once

#include <bit>

#include "cpu/integers.h"
#include "math/integers/scalar.h"

namespace k1b::inline K1B_TARGET {

struct Words64 {
  using Word = uint64_t;
  using Limb = int64_t;
  __extension__ using Wide = __int128;

  static K1B_ALWAYS_INLINE Word word(const U256& a, int i) { return a.pair(i); }
  static K1B_ALWAYS_INLINE void set_word(U256& a, int i, Word word) { a.set_pair(i, word); }

  // If GCC knows that b is positive, it multiplies without signs, and then corrects the product.
  static K1B_ALWAYS_INLINE Wide product(Limb a, Limb b) {
    if (__builtin_constant_p(a) == 0 || a != 0) asm("" : "+r"(b));
    return Wide{a} * b;
  }
};

// 1/a mod the prime Modulus(), or 0 if a is 0. It goes by short steps, so that other work can go
// between them.
template <U256 (*Modulus)()>
class Inversion {
 public:
  // Needs a to be below the modulus.
  K1B_ALWAYS_INLINE explicit Inversion(const U256& a)
      : progress_(divsteps::Progress<Words64>::start(a, modulus())) {
    K1B_BOUND(a < Modulus());
    start_round();
  }

  // Returns false, and does nothing, once the result is ready.
  K1B_ALWAYS_INLINE bool step() {
    if (left_ == 0) return false;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int zeros = std::countr_zero(g_);
      if (zeros >= left_) [[unlikely]] {
        halve(left_);
        progress_.apply(t_, modulus());
        start_round();
        break;
      }
      halve(zeros);
      make_even();
    }
    return true;
  }

  K1B_ALWAYS_INLINE U256 finish() {
    while (step()) {
    }
    return progress_.finish(modulus());
  }

 private:
  using Signed = divsteps::Signed<Words64>;

  static K1B_ALWAYS_INLINE Signed modulus() { return Signed::from(Modulus()); }

  K1B_ALWAYS_INLINE void start_round() {
    f_ = progress_.f.low();
    g_ = progress_.g.low();
    t_ = {};
    left_ = progress_.g.is_zero() ? 0 : Signed::kBits;
  }

  // The halvings of so many divsteps. The transition doubles f in their place.
  K1B_ALWAYS_INLINE void halve(int count) {
    g_ >>= count;
    t_.u <<= count;
    t_.v <<= count;
    eta_ -= count;
    left_ -= count;
  }

  // The rest of a divstep for an odd g: (f, g) becomes (g, g - f) if delta is positive, and
  // otherwise (f, g + f). A branch here would be mispredicted every other time.
  K1B_ALWAYS_INLINE void make_even() {
    const int64_t swap = eta_ >> 63;
    const auto mask = static_cast<uint64_t>(swap);
    g_ = (g_ - mask) + (f_ ^ mask);
    f_ += g_ & mask;
    // The same for the matrix. Nothing waits for it, so it can take a product.
    t_.q += t_.u * (swap | 1);
    t_.r += t_.v * (swap | 1);
    t_.u += t_.q & swap;
    t_.v += t_.r & swap;
    eta_ ^= swap;
  }

  divsteps::Progress<Words64> progress_;
  int64_t eta_ = -1;  // -delta - 1/2

  // Of this round of kBits divsteps.
  uint64_t f_, g_;
  divsteps::Transition<int64_t> t_;
  int left_;
};

[[gnu::noinline]] inline Scalar<WideWords> inverse(const Scalar<WideWords>& a) {
  return {Inversion<group_order>(a.bits).finish()};
}

}  // namespace k1b::inline K1B_TARGET
