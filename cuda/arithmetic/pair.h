// Two neighbouring threads of a warp that work on one row. They hold the same values, and where a
// formula has two independent products, each computes one and both take both.
#pragma once

#include "cuda/arithmetic/field.h"

namespace k1b {

template <class F>
struct Both {
  F first, second;
};

// On the host the first thread of a pair does the work of both, in lockstep.
class Pair {
 public:
  // Each thread of the warp that has not exited must come here. All that are `working` must then
  // make the same calls in the same order, so no branch around one may depend on a row.
  K1B_INLINE Pair(uint32_t thread, [[maybe_unused]] bool working) : is_second_(thread % 2 != 0) {
#ifdef __CUDA_ARCH__
    mask_ = __ballot_sync(~0U, working);
#endif
  }

  K1B_INLINE bool is_first() const { return !is_second_; }
  K1B_INLINE bool has_work() const { return kOnDevice || is_first(); }

  // a^2 and b^2
  template <class F>
  K1B_INLINE Both<F> squares(const F& a, const F& b) const {
    return share<F>([&](bool second) { return square(pick(second, a, b)); });
  }

  // a*b and c*d
  template <class F>
  K1B_INLINE Both<F> products(const F& a, const F& b, const F& c, const F& d) const {
    return share<F>([&](bool second) { return pick(second, a, c) * pick(second, b, d); });
  }

  // A carry that either thread has lost spoils the values of both.
  K1B_INLINE void share_losses([[maybe_unused]] const Hasty& mode) const {
#ifdef __CUDA_ARCH__
    const uint32_t lost = mode.losses->carries | mode.losses->borrows;
    mode.losses->carries |= __shfl_xor_sync(mask_, lost, 1);
#endif
  }

 private:
  template <class F>
  static K1B_INLINE F pick(bool second, F a, const F& b) {
    K1B_UNROLL
    for (int i = 0; i < 8; ++i) a.bits.word[i] = second ? b.bits.word[i] : a.bits.word[i];
    return a;
  }

  template <class F, class Work>
  K1B_INLINE Both<F> share(Work work) const {
#ifdef __CUDA_ARCH__
    const F own = work(is_second_);
    Both<F> both = {own, own};
    K1B_UNROLL
    for (int i = 0; i < 8; ++i) {
      both.first.bits.word[i] = __shfl_sync(mask_, own.bits.word[i], 0, 2);
      both.second.bits.word[i] = __shfl_sync(mask_, own.bits.word[i], 1, 2);
    }
    return both;
#else
    return {work(false), work(true)};
#endif
  }

  bool is_second_;
  [[maybe_unused]] uint32_t mask_ = 0;
};

}  // namespace k1b
