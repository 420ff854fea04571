// The 256 x 256-bit product and square.
//
// IMAD.WIDE adds a 64-bit product to an aligned pair of registers. So the products that start at
// an even word gather in one accumulator and those that start at an odd word in another, and the
// two are added once at the end.
#pragma once

#include "cuda/arithmetic/carry.h"

namespace k1b {

// Four word products side by side: the sum of a[i] * b[i] * 2^(64i).
struct ProductRow {
  uint32_t a[4], b[4];

  // Every other word, times one factor.
  static K1B_INLINE ProductRow of(const uint32_t* words, uint32_t factor) {
    return {{words[0], words[2], words[4], words[6]}, {factor, factor, factor, factor}};
  }

  // Returns the carry out of the 8 words.
  K1B_INLINE uint32_t add_to(uint32_t* r) const { return add_products(r, a, b); }
};

class ProductSum {
 public:
  ProductSum() = default;

  // Starts from a value, which the first odd row adds at no cost.
  K1B_INLINE explicit ProductSum(const U256& start) : even_{start.word[0]}, top_{0, 8} {
    K1B_UNROLL
    for (int i = 1; i < 8; ++i) odd_[i] = start.word[i];
  }

  // Adds a row at word At. Rows must come in the order of At, at most two to each.
  template <int At>
  K1B_INLINE void add(const ProductRow& row) {
    constexpr int kTop = At + 8;
    uint32_t* words = (At % 2 == 0 ? even_ : odd_) + At;
    int& top = top_[At % 2];
    if (top == 0) {
      // There is nothing to add to, so it needs no chain.
      K1B_UNROLL
      for (int i = 0; i < 4; ++i, words += 2) {
        const uint64_t product = uint64_t{row.a[i]} * row.b[i];
        words[0] = static_cast<uint32_t>(product);
        words[1] = static_cast<uint32_t>(product >> 32);
      }
    } else if (const uint32_t carry = row.add_to(words); kTop > top) {
      // The first row to reach a pair of words finds at most 2^32 + 1 there, and cannot overflow.
      K1B_BOUND(carry == 0);
    } else {
      // No row has reached this word yet. Keeping all carries in one accumulator fills both
      // registers of a pair, where otherwise one would have to be cleared.
      K1B_BOUND(odd_[kTop] == 0);
      odd_[kTop] = carry;
    }
    top = kTop;
  }

  // Needs the even accumulator to be empty between word 0 and word First.
  template <int First>
  K1B_INLINE U512 total() {
    K1B_UNROLL
    for (int i = 1; i < First; ++i) even_[i] = odd_[i];
    [[maybe_unused]] const uint32_t carry = add_words<16>(even_ + First, odd_ + First);
    K1B_BOUND((carry | even_[16]) == 0);
    U512 sum;
    K1B_UNROLL
    for (int i = 0; i < 16; ++i) sum.word[i] = even_[i];
    return sum;
  }

 private:
  uint32_t even_[18] = {};
  uint32_t odd_[18] = {};
  int top_[2] = {};  // How far the rows of each have reached, which is known at compile time.
};

// Adds a * b[i] at word i, for each i from I up.
template <int I = 0, int N>
K1B_INLINE void add_product_rows(ProductSum& sum, const U256& a, const Uint<N>& b) {
  sum.add<I>(ProductRow::of(a.word, b.word[I]));
  sum.add<I + 1>(ProductRow::of(a.word + 1, b.word[I]));
  if constexpr (I + 1 < N) add_product_rows<I + 1>(sum, a, b);
}

// Adds the four products a[i] * a[j] that have these i, and i + j = At, At + 2, At + 4 and At + 6.
template <int At, int I0, int I1, int I2, int I3>
K1B_INLINE void add_cross_row(ProductSum& sum, const uint32_t* a) {
  sum.add<At>(
      {{a[I0], a[I1], a[I2], a[I3]}, {a[At - I0], a[At + 2 - I1], a[At + 4 - I2], a[At + 6 - I3]}});
}

// a * b, in 8N word products.
template <int N>
K1B_INLINE U512 wide_product(const U256& a, const Uint<N>& b) {
  static_assert(N <= 8);
  ProductSum sum;
  add_product_rows(sum, a, b);
  return sum.total<1>();
}

// a^2 plus twice the sum, in 36 word products: twice the 28 cross terms, and the 8 squares.
K1B_INLINE U512 wide_square(const U256& a, ProductSum sum = {}) {
  // Each i < j comes once, and each row ends above the last, so none carries out.
  add_cross_row<1, 0, 0, 0, 0>(sum, a.word);
  add_cross_row<2, 0, 0, 0, 1>(sum, a.word);
  add_cross_row<3, 1, 1, 1, 2>(sum, a.word);
  add_cross_row<4, 1, 1, 2, 3>(sum, a.word);
  add_cross_row<5, 2, 2, 3, 4>(sum, a.word);
  add_cross_row<6, 2, 3, 4, 5>(sum, a.word);
  add_cross_row<7, 3, 4, 5, 6>(sum, a.word);
  U512 square = sum.total<2>();
  K1B_BOUND(square.word[15] == 0);
  square.word[15] = 0;
  K1B_UNROLL
  for (int i = 15; i > 0; --i) square.word[i] = (square.word[i] << 1) | (square.word[i - 1] >> 31);
  square.word[0] <<= 1;
  add_squares(square.word, a.word);
  return square;
}

// The GPU's integers, as math/integers/uint.h asks for them.
struct CarryChains {
  template <int N>
  static K1B_INLINE uint32_t add_to(Uint<N>& r, const Uint<N>& a) {
    return k1b::add_to(r, a);
  }
  template <int N>
  static K1B_INLINE uint32_t subtract_from(Uint<N>& r, const Uint<N>& a) {
    return k1b::subtract_from(r, a);
  }
  template <int N>
  static K1B_INLINE U512 product(const U256& a, const Uint<N>& b) {
    return wide_product(a, b);
  }
};

}  // namespace k1b
