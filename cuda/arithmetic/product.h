// The 256 x 256-bit product and square.
//
// IMAD.WIDE adds a 64-bit product to an aligned pair of registers. So the products that start at
// an even word gather in one accumulator and those that start at an odd word in another, and the
// two are added once at the end.
#pragma once

#include "cuda/arithmetic/uint.h"

namespace k1b {

class ProductSum {
 public:
  // Adds b * (a[0] + a[2]*2^64 + ...), of N terms, at word At. Rows must come in order of their top
  // word, at most two to each.
  template <int At, int N>
  K1B_INLINE void add_row(const uint32_t* a, uint32_t b) {
    constexpr int kTop = At + 2 * N;
    uint32_t* row = (At % 2 == 0 ? even_ : odd_) + At;
    if (rows_++ < 2) {
      // Each accumulator's first row has nothing to add to, so it needs no chain.
      K1B_UNROLL
      for (int i = 0; i < 2 * N; i += 2) {
        const uint64_t product = uint64_t{a[i]} * b;
        row[i] = static_cast<uint32_t>(product);
        row[i + 1] = static_cast<uint32_t>(product >> 32);
      }
      top_ = kTop;
    } else if constexpr (N > 0) {
      const uint32_t carry = add_products<N>(row, a, b);
      if (kTop > top_) {
        // The first row to reach a pair of words finds at most (1, 1) there, and cannot overflow.
        K1B_BOUND(carry == 0);
        top_ = kTop;
      } else {
        // No row has reached this word yet. Keeping all carries in one accumulator fills both
        // registers of a pair, where otherwise one would have to be cleared.
        K1B_BOUND(odd_[kTop] == 0);
        odd_[kTop] = carry;
      }
    }
  }

  K1B_INLINE U512 total() {
    [[maybe_unused]] const uint32_t carry = add_words<16>(even_ + 1, odd_ + 1);
    K1B_BOUND((carry | even_[16]) == 0);
    U512 sum;
    K1B_UNROLL
    for (int i = 0; i < 16; ++i) sum.word[i] = even_[i];
    return sum;
  }

 private:
  uint32_t even_[17] = {};
  uint32_t odd_[17] = {};
  int rows_ = 0;  // Both are known at compile time.
  int top_ = 0;
};

// Adds a * b[i] at word i, for each i from I up.
template <int I = 0, int N>
K1B_INLINE void add_product_rows(ProductSum& sum, const U256& a, const Uint<N>& b) {
  sum.add_row<I, 4>(a.word, b.word[I]);
  sum.add_row<I + 1, 4>(a.word + 1, b.word[I]);
  if constexpr (I + 1 < N) add_product_rows<I + 1>(sum, a, b);
}

// Adds a[i] * a[j] at word i + j, for each i from I up and each j above i.
template <int I = 0>
K1B_INLINE void add_cross_rows(ProductSum& sum, const U256& a) {
  constexpr int kEven = I + 2 - I % 2;  // The first even and odd j.
  constexpr int kOdd = I + 1 + I % 2;
  sum.add_row<I + kEven, (8 - kEven) / 2>(a.word + kEven, a.word[I]);
  sum.add_row<I + kOdd, (9 - kOdd) / 2>(a.word + kOdd, a.word[I]);
  if constexpr (I < 6) add_cross_rows<I + 1>(sum, a);
}

// a * b, in 8N word products.
template <int N>
K1B_INLINE U512 wide_product(const U256& a, const Uint<N>& b) {
  static_assert(N <= 8);
  ProductSum sum;
  add_product_rows(sum, a, b);
  return sum.total();
}

// a^2, in 36 word products: twice the 28 cross terms, and the 8 squares.
K1B_INLINE U512 wide_square(const U256& a) {
  ProductSum sum;
  add_cross_rows(sum, a);
  U512 square = sum.total();
  K1B_UNROLL
  for (int i = 15; i > 0; --i) square.word[i] = (square.word[i] << 1) | (square.word[i - 1] >> 31);
  add_squares(square.word, a.word);
  return square;
}

}  // namespace k1b
