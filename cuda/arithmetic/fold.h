// The last step of every field operation: adding or subtracting a correction of two words, of which
// the upper is tiny.
//
// Such a correction almost never carries into a third word. `Exact` follows the carry all the
// same. `Hasty` stops there and counts what it lost, and `exactly` repeats a whole computation if
// that count is not zero. Those are the only places where the two kinds of arithmetic differ.
#pragma once

#include "cuda/arithmetic/carry.h"
#include "math/field.h"

namespace k1b {

struct Exact {
  static constexpr bool kExact = true;

  // Exact code is the work of single threads, which must not wait for their block.
  static K1B_INLINE void keep_in_step() {}

  // r += small * 2^(32 * At) (mod p). After a carry r is below 2^96, so folding it in cannot carry
  // again.
  template <int At = 0>
  static K1B_INLINE void add_small(U256& r, const Uint<2>& small) {
    static_assert(At <= 1);
    U256 addend = {};
    addend.word[At] = small.word[0];
    addend.word[At + 1] = small.word[1];
    const uint32_t carry = add_to(r, addend);
    const uint32_t wrapped[4] = {carry * kFold, carry, 0, 0};
    [[maybe_unused]] const uint32_t again = add_words<4>(r.word, wrapped);
    K1B_BOUND(again == 0);
  }

  // r -= small (mod p). After a borrow r is within 2^64 of 2^256, and cannot borrow again.
  static K1B_INLINE void subtract_small(U256& r, const Uint<2>& small) {
    const uint32_t borrow = subtract_from(r, small.slice<0, 8>());
    const uint32_t wrapped[4] = {borrow & kFold, borrow & 1, 0, 0};
    [[maybe_unused]] const uint32_t again = subtract_words<4>(r.word, wrapped);
    K1B_BOUND(again == 0);
  }
};

// Two counts, so that a carry never cancels a borrow. No computation has 2^32 steps to wrap them.
struct Losses {
  uint32_t carries = 0;
  uint32_t borrows = 0;

  K1B_INLINE bool any() const { return (carries | borrows) != 0; }
};

// Each chain takes a count as its third word, so a lost carry lands there in one instruction.
struct Hasty {
  static constexpr bool kExact = false;
  Losses* losses;

  K1B_INLINE explicit Hasty(Losses* counts) : losses(counts) {}
  Hasty(const Hasty&) = default;
  // The values of one computation share their counts, so assignment has nothing to do. Saying so
  // lets the compiler keep the counts in registers.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp)
  K1B_INLINE Hasty& operator=(const Hasty& /*same*/) { return *this; }

  // Hasty code is inlined, so its loops are long. This holds the warps of a block at one place in
  // them, so that they share its instruction fetches. No data crosses here: no result depends on
  // it, and the host needs no twin.
  //
  // Rows take different paths, and it is safe all the same. This is `barrier.sync` without
  // `.aligned`, so threads may arrive apart and from different places, and one that has exited no
  // longer counts. There is only this one barrier, so each thread that has not arrived is on its
  // way here or to its exit.
  static K1B_INLINE void keep_in_step() {
#ifdef __CUDA_ARCH__
    __barrier_sync(0);
#endif
  }

  template <int At = 0>
  K1B_INLINE void add_small(U256& r, const Uint<2>& small) const {
    Uint<4> part = {r.word[At], r.word[At + 1], losses->carries};
    add_to(part, small.slice<0, 4>());
    losses->carries = put_back(part, r.word + At);
  }

  K1B_INLINE void subtract_small(U256& r, const Uint<2>& small) const {
    Uint<4> part = {r.word[0], r.word[1], losses->borrows};
    subtract_from(part, small.slice<0, 4>());
    losses->borrows = put_back(part, r.word);
  }

 private:
  static K1B_INLINE uint32_t put_back(const Uint<4>& part, uint32_t* words) {
    words[0] = part.word[0];
    words[1] = part.word[1];
    return part.word[2];
  }
};

// The proof that a hasty computation lost nothing, without which its result cannot become exact.
class Lossless {
  Lossless() = default;

  template <class Result, class Compute>
  friend K1B_INLINE bool exactly(Result& result, Compute compute, bool force_loss);
};

// Sets `result` to compute(Hasty), or to compute(Exact) if that lost a carry. Returns whether it
// had to. The second run must overwrite all that the first one wrote, and read none of it.
// Hardly any input loses a carry, so the self-test forces a loss.
template <class Result, class Compute>
K1B_INLINE bool exactly(Result& result, Compute compute, bool force_loss) {
  Losses losses = {.carries = force_loss ? 1U : 0U};
  const auto hasty = compute(Hasty{&losses});
  if (!losses.any()) {
    result = exact(hasty, Lossless{});
    return false;
  }
  result = compute(Exact{});
  return true;
}

}  // namespace k1b
