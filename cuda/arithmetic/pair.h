// Two neighbouring threads of a warp that work on one row. They hold the same values, and where a
// formula has two independent products, each computes one and both take both. A ladder
// then takes a third less time, and twice the threads.
#pragma once

#include "cuda/arithmetic/field.h"

namespace k1b {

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
#ifdef __CUDA_ARCH__
  static K1B_INLINE bool has_work() { return true; }
#else
  K1B_INLINE bool has_work() const { return is_first(); }
#endif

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

// The mode of a pair's hasty arithmetic.
struct Paired : Hasty {
  Pair pair;

  // Like the counts, the pair is the same for all values of one computation.
  K1B_INLINE Paired(const Hasty& hasty, const Pair& its_pair) : Hasty(hasty), pair(its_pair) {}
  Paired(const Paired&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp)
  K1B_INLINE Paired& operator=(const Paired& /*same*/) { return *this; }

  // Pairs never fill the GPU, so their warps have no fetches to share.
  static K1B_INLINE void keep_in_step() {}
};

using PairedField = Residue<Paired>;

K1B_INLINE Both<PairedField> squares(const PairedField& a, const PairedField& b) {
  return a.pair.squares(a, b);
}

K1B_INLINE Both<PairedField> products(const PairedField& a, const PairedField& b,
                                      const PairedField& c, const PairedField& d) {
  return a.pair.products(a, b, c, d);
}

K1B_INLINE Both<PairedField> square_and_product(const PairedField& a, const PairedField& b,
                                                const PairedField& c) {
  return products(a, a, b, c);
}

K1B_INLINE PairedField product_minus_product(const PairedField& a, const PairedField& b,
                                             const PairedField& c, const PairedField& d) {
  const Both<PairedField> both = products(a, b, c, d);
  return both.first - both.second;
}

K1B_INLINE PairedField product_minus_square(const PairedField& a, const PairedField& b,
                                            const PairedField& c) {
  return product_minus_product(a, b, c, c);
}

// The rows of a warp must make the same exchanges, so a sum that a row does not need is computed
// all the same, and dropped.
template <class Compute>
K1B_INLINE void update(Jacobian<PairedField>& point, bool mask, Compute compute) {
  const Jacobian<PairedField> computed = compute();
  if (mask) point = computed;
}

}  // namespace k1b
