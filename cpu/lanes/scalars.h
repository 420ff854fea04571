// Integers modulo the group order n, one to a lane, in 9 limbs of 29 bits. They serve the divisions
// of ECDSA. Besides what lanes.h asks for, Isa has:
//
//   narrow_product(a, b)  The product of the low 32 bits of a and b
//
// tests/proofs/test_lanes.py proves every bound and congruence here, for all inputs.
#pragma once

#include "cpu/lanes/lanes.h"
#include "cpu/lanes/limbs.h"
#include "math/integers/scalar.h"

namespace k1b::inline K1B_TARGET {

// Each limb is below 2^29, and the top one below 2^24. A product is below n.
template <class Isa>
struct Scalars {
  using Words = typename Isa::Words;
  using Base = Radix<29, 9>;
  using Rows = PerLane<Scalar<WideWords>, Isa::kLanes>;

  Words limb[9];

  static K1B_ALWAYS_INLINE Scalars from_words(const Words (&words)[4]) {
    Scalars a;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 9; ++i) a.limb[i] = Base::limb_of(words, i);
    return a;
  }

  // Each lane's entry(row), which is a U256.
  template <class Row, class Entry>
  static K1B_ALWAYS_INLINE Scalars pick(const PerLane<Row, Isa::kLanes>& rows, Entry entry) {
    Words words[4];
    to_lanes<Isa>(rows, entry, words);
    return from_words(words);
  }

  static Scalars from(const Rows& rows) {
    return pick(
        rows, [](const Scalar<WideWords>& row) -> auto& { return row.bits; });
  }

  Rows rows() const {
    Words words[4];
    Base::to_words(limb, words);
    return std::bit_cast<Rows>(from_lanes<Isa>(words));
  }

  // A number that is congruent to a*b. Its top limb may be up to 2^34.
  static K1B_ALWAYS_INLINE Scalars folded_product(const Scalars& a, const Scalars& b) {
    Words column[18] = {};
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 9; ++i) {
      K1B_ALWAYS_UNROLL
      for (int j = 0; j < 9; ++j)
        column[i + j] = column[i + j] + Isa::narrow_product(a.limb[i], b.limb[j]);
    }
    fold(column, 9);
    fold(column, 5);
    Base::carry(column, 0, 8);
    Scalars product;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 9; ++i) product.limb[i] = column[i];
    return product;
  }

  // The representative below n, of such a number.
  K1B_ALWAYS_INLINE Scalars reduced() const {
    Scalars rest = *this;
    Base::reduce(rest.limb, [](Words* sum, const Words& count)
                                K1B_INLINE_LAMBDA { add_multiple(sum, count, kComplement); });
    return rest;
  }

 private:
  // 2^256 - n, and 2^261 mod n. Each has five limbs.
  static constexpr U256 kComplement = from_hex("14551231950b75fc4402da1732fc9bebf");
  static constexpr U256 kWrap = from_hex("28aa24632a16ebf88805b42e65f937d7e0");

  static K1B_ALWAYS_INLINE void add_multiple(Words* column, const Words& factor, const U256& of) {
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 5; ++i)
      column[i] = column[i] + Isa::narrow_product(factor, Words{} + Base::limb_of(of, i));
  }

  // Moves so many columns from the tenth on down nine places.
  static K1B_ALWAYS_INLINE void fold(Words (&column)[18], int count) {
    Base::carry(column, 8, 8 + count);
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < count; ++i) {
      add_multiple(&column[i], column[9 + i], kWrap);
      column[9 + i] = Words{};
    }
  }
};

template <class Isa>
[[gnu::noinline]] Scalars<Isa> operator*(const Scalars<Isa>& a, const Scalars<Isa>& b) {
  Scalars<Isa> product = Scalars<Isa>::folded_product(a, b).reduced();
  K1B_LIVE(product.limb);
  return product;
}

template <class Isa>
K1B_INLINE LaneMask<Isa::kLanes> operator==(const Scalars<Isa>& a, const Scalars<Isa>& b) {
  typename Isa::Words difference = {};
  for (int i = 0; i < 9; ++i) difference |= a.limb[i] ^ b.limb[i];
  return LaneMask<Isa::kLanes>::of_bits(Isa::zeros(difference));
}

template <class Isa>
K1B_INLINE Scalars<Isa> inverse(const Scalars<Isa>& a) {
  return Scalars<Isa>::from(inverses(a.rows(), Scalar<WideWords>{{1}}));
}

}  // namespace k1b::inline K1B_TARGET
