// The field for one row, in 4 words of 64 bits. It keeps the contract of math/field.h. Any 256 bits
// are a value. Isa has the carry chains of plain_words.h.
//
// tests/proofs/test_words.py proves every congruence here, for all inputs.
#pragma once

#include <concepts>

#include "cpu/inversion.h"
#include "cpu/scalar/four_words.h"
#include "math/field.h"

namespace k1b::inline K1B_TARGET {

template <class Isa>
struct Field64 : FourWords<typename Isa::Word> {
  using Word = typename Isa::Word;
  using Integers = WideWords;
  using Mask = bool;
  template <class T>
  using PerRow = T;
  using Stored = Field64;

  // 2^256 mod p
  static constexpr uint64_t kWrap = (uint64_t{1} << 32) + kFold;

  using FourWords<Word>::word;

  Field64() = default;
  K1B_ALWAYS_INLINE Field64(Word w0, Word w1, Word w2, Word w3) : FourWords<Word>(w0, w1, w2, w3) {}

  static K1B_ALWAYS_INLINE void keep_in_step() {}
  K1B_ALWAYS_INLINE const Field64& stored() const { return *this; }
  static K1B_ALWAYS_INLINE Field64 from(const U256& a) {
    return {a.pair(0), a.pair(1), a.pair(2), a.pair(3)};
  }
  template <std::same_as<Field64> Same>
  static K1B_ALWAYS_INLINE const Field64& from(const Same& stored) {
    return stored;
  }
  template <class RowDigit, class Entry>
  static K1B_ALWAYS_INLINE Field64 pick(const RowDigit& digit, Entry entry) {
    return from(entry(digit));
  }

  // Of any 8 words. Each fold moves what is above 2^256 down, as a multiple of kWrap.
  static K1B_ALWAYS_INLINE Field64 reduce(const Word (&t)[8]) {
    Word folded[5];
    Isa::multiply(folded, t + 4, kWrap);
    Isa::accumulate(folded, t);
    const bool carries = Isa::add_product(folded, folded[4], kWrap);
    Field64 a = {folded[0], folded[1], folded[2], folded[3]};
    if (carries) [[unlikely]]
      a.add_far({0, 0, 1, 0});
    return a.live();
  }

  // The representative below p. The value is p or more exactly if adding kWrap carries.
  K1B_ALWAYS_INLINE Field64 least() const {
    Field64 less = *this;
    const Field64 wrap = {kWrap, 0, 0, 0};
    if (Isa::add(less.word, wrap.word, 1) != 0) [[unlikely]]
      return less;
    return *this;
  }

  K1B_ALWAYS_INLINE U256 canonical() const {
    const Field64 a = least();
    U256 bits;
    K1B_ALWAYS_UNROLL
    for (int i = 0; i < 4; ++i) bits.set_pair(i, a.word[i]);
    return bits;
  }

  // A sum or a difference ends by correcting its lowest word. These finish the rare carry and
  // borrow out of such a correction. If they wrap, they leave room for one more kWrap.
  K1B_ALWAYS_INLINE void add_far(const Field64& carry) {
    const Field64 wrap = {Isa::add(word, carry.word, kWrap), 0, 0, 0};
    Isa::add(word, wrap.word, 0);
  }
  K1B_ALWAYS_INLINE void subtract_far(const Field64& borrow) {
    const Field64 wrap = {Isa::subtract(word, borrow.word, kWrap), 0, 0, 0};
    Isa::subtract(word, wrap.word, 0);
  }

  K1B_ALWAYS_INLINE const Field64& live() {
    K1B_LIVE(word);
    return *this;
  }
};

// a += b and a -= b. Each returns whether it wrapped.
K1B_ALWAYS_INLINE bool add_wraps(uint64_t& a, uint64_t b) {
  return __builtin_add_overflow(a, b, &a);
}
K1B_ALWAYS_INLINE bool subtract_wraps(uint64_t& a, uint64_t b) {
  return __builtin_sub_overflow(a, b, &a);
}

template <class Isa>
K1B_ALWAYS_INLINE Field64<Isa> operator+(Field64<Isa> a, const Field64<Isa>& b) {
  const auto wrap = Isa::add(a.word, b.word, a.kWrap);
  if (add_wraps(a.word[0], wrap)) [[unlikely]]
    a.add_far({0, 1, 0, 0});
  return a;
}

template <class Isa>
K1B_ALWAYS_INLINE Field64<Isa> operator-(Field64<Isa> a, const Field64<Isa>& b) {
  const auto wrap = Isa::subtract(a.word, b.word, a.kWrap);
  if (subtract_wraps(a.word[0], wrap)) [[unlikely]]
    a.subtract_far({0, 1, 0, 0});
  return a;
}

template <class Isa>
K1B_ALWAYS_INLINE Field64<Isa> operator-(const Field64<Isa>& a) {
  return Field64<Isa>{0, 0, 0, 0} - a;
}

// Half of an odd a is (a >> 1) + (p + 1)/2, and (p + 1)/2 = 2^255 - (kWrap >> 1). So a's lowest bit
// goes round to the top.
template <class Isa>
K1B_ALWAYS_INLINE Field64<Isa> half(const Field64<Isa>& a) {
  const auto turned = [&](int i)
                          K1B_INLINE_LAMBDA { return a.word[i] >> 1 | a.word[(i + 1) % 4] << 63; };
  Field64<Isa> halved = {turned(0), turned(1), turned(2), turned(3)};
  if (subtract_wraps(halved.word[0], (0 - (a.word[0] & 1)) & (a.kWrap >> 1))) [[unlikely]]
    halved.subtract_far({0, 1, 0, 0});
  return halved;
}

// The products are calls, unless a loop is marked to be flattened. A lone row often finds no code
// in any cache, and then pays for each line of it.
template <class Isa>
Field64<Isa> operator*(const Field64<Isa>& a, const Field64<Isa>& b) {
  typename Isa::Word t[8];
  Isa::multiply(t, a.word, b.word[0]);
  K1B_ALWAYS_UNROLL
  for (int i = 1; i < 4; ++i) {
    typename Isa::Word row[5];
    Isa::multiply(row, a.word, b.word[i]);
    Isa::accumulate(row, t + i);
    K1B_ALWAYS_UNROLL
    for (int j = 0; j < 5; ++j) t[i + j] = row[j];
  }
  return Field64<Isa>::reduce(t);
}

template <class Isa>
Field64<Isa> square(const Field64<Isa>& a) {
  typename Isa::Word t[8];
  Isa::cross_products(t, a.word);
  Isa::add_squares(t, a.word);
  return Field64<Isa>::reduce(t);
}

// A CPU looks little further ahead than one product. So these three put first the work whose inputs
// the formulas of math/curve/point.h have first.
template <class Isa>
K1B_ALWAYS_INLINE Both<Field64<Isa>> squares(const Field64<Isa>& a, const Field64<Isa>& b) {
  const Field64<Isa> second = square(b);
  return {square(a), second};
}

template <class Isa>
K1B_ALWAYS_INLINE Field64<Isa> product_minus_square(const Field64<Isa>& a, const Field64<Isa>& b,
                                                    const Field64<Isa>& c) {
  const Field64<Isa> second = square(c);
  return a * b - second;
}

template <class Isa>
K1B_ALWAYS_INLINE Field64<Isa> product_minus_product(const Field64<Isa>& a, const Field64<Isa>& b,
                                                     const Field64<Isa>& c, const Field64<Isa>& d) {
  const Field64<Isa> second = c * d;
  return a * b - second;
}

template <class Isa>
K1B_ALWAYS_INLINE bool is_zero(const Field64<Isa>& a) {
  const Field64<Isa> least = a.least();
  return (least.word[0] | least.word[1] | least.word[2] | least.word[3]) == 0;
}

template <class Isa>
K1B_ALWAYS_INLINE bool is_odd(const Field64<Isa>& a) {
  return (a.least().word[0] & 1) != 0;
}

template <class Isa>
bool operator==(const Field64<Isa>& a, const Field64<Isa>& b) {
  return is_zero(a - b);
}

template <class Isa>
[[gnu::noinline]] Field64<Isa> inverse(const Field64<Isa>& a) {
  return a.from(Inversion<field_prime>(a.canonical()).finish());
}

}  // namespace k1b::inline K1B_TARGET
