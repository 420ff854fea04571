// The contract of a field of integers modulo p = 2^256 - 2^32 - 977, and what follows from it. All
// of math/ is written over this contract, and each engine has its own fields that keep it.
//
// A value of type F holds one residue for each row that the engine works on in step: one row on the
// GPU, and one to a vector lane on the CPU. No operation fails, or lets one row affect another.
//
//   a + b, a - b, -a, half(a)   Each may give a looser type, which `auto` keeps and which converts
//   a * b, square(a)            to F. A product takes a sum of up to four values of F.
//   is_zero(a), is_odd(a)       A mask, of the representative below p
//   a == b, a != b              A mask
//   inverse(a)                  1/a, or 0 where a is 0
//   a.from(bits)                Any U256, for every row, in the same computation as a
//   a.stored(), a.from(stored)  To and from F::Stored, the form that waits in tables
//   a.pick(digit, entry)        For each row, its own part of the table's entry(its own digit)
//   a.keep_in_step()            Marks a turn of a long loop. No result depends on it.
//   F::Integers                 The engine's integers (integers/uint.h)
//
// A mask has one truth value for each row, and takes !, &&, ||, == and !=. Code here never branches
// on a row, except through these:
//
//   any(mask)                     Whether it holds for some row
//   update(value, mask, compute)  Sets the rows of the mask to those of compute()
//   F::PerRow<T>                  A T for each row
//
// On the GPU a mask is a bool, and an update is a plain `if`. On vector lanes it is a blend.
#pragma once

#include "math/integers/uint.h"

namespace k1b::inline K1B_TARGET {

K1B_INLINE constexpr U256 field_prime() {
  return from_hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
}

// 2^256 = 2^32 + kFold (mod p).
constexpr uint32_t kFold = 977;

template <class F>
using MaskOf = typename F::Mask;

K1B_INLINE constexpr bool any(bool mask) { return mask; }

template <class T, class Compute>
K1B_ALWAYS_INLINE void update(T& value, bool mask, Compute compute) {
  if (mask) value = compute();
}

// ---- Forms that a field may have a quicker way to ----

template <class A, class B, class C, class D>
K1B_INLINE auto product_minus_product(const A& a, const B& b, const C& c, const D& d) {
  return a * b - c * d;
}

template <class A, class B, class C>
K1B_INLINE auto product_minus_square(const A& a, const B& b, const C& c) {
  return a * b - square(c);
}

template <class A, class B>
K1B_INLINE auto square_minus_twice(const A& a, const B& b) {
  return square(a) - b - b;
}

// Two products that do not depend on each other. A pair of the GPU's threads takes one each.
template <class F>
struct Both {
  F first, second;
};

template <class A, class B>
K1B_ALWAYS_INLINE auto squares(const A& a, const B& b) {
  return Both<decltype(square(a))>{square(a), square(b)};
}

template <class A, class B, class C>
K1B_ALWAYS_INLINE auto square_and_product(const A& a, const B& b, const C& c) {
  return Both<decltype(square(a))>{square(a), b * c};
}

template <class A, class B, class C, class D>
K1B_ALWAYS_INLINE auto products(const A& a, const B& b, const C& c, const D& d) {
  return Both<decltype(a * b)>{a * b, c * d};
}

// a^(2^count)
template <class F>
K1B_INLINE F square_times(F a, int count) {
  K1B_NO_UNROLL
  for (int i = 0; i < count; ++i) a = square(a);
  return a;
}

// ---- Powers. Below, xN is a^(2^N - 1). ----

// a to the power whose binary digits are 223 ones, a zero and 22 ones, with which p starts.
template <class F>
K1B_INLINE F power_of_leading_digits(const F& a, const F& x2) {
  const F x3 = square(x2) * a;
  const F x6 = square_times(x3, 3) * x3;
  const F x9 = square_times(x6, 3) * x3;
  const F x11 = square_times(x9, 2) * x2;
  const F x22 = square_times(x11, 11) * x11;
  const F x44 = square_times(x22, 22) * x22;
  const F x88 = square_times(x44, 44) * x44;
  const F x176 = square_times(x88, 88) * x88;
  const F x220 = square_times(x176, 44) * x44;
  const F x223 = square_times(x220, 3) * x3;
  return square_times(x223, 23) * x22;
}

// a^((p + 1)/4): a square root of a, if it has one. The exponent ends in 00001100.
template <class F>
K1B_OUTLINE F root_candidate(F a) {
  const F x2 = square(a) * a;
  return square_times(square_times(power_of_leading_digits(a, x2), 6) * x2, 2);
}

// a^(p - 2): the inverse, by Fermat. The exponent ends in 0000101101.
template <class F>
K1B_INLINE F inverse_by_power(const F& a) {
  const F x2 = square(a) * a;
  return square_times(square_times(square_times(power_of_leading_digits(a, x2), 5) * a, 3) * x2,
                      2) *
         a;
}

// Montgomery's trick: one inversion for many values, of the field or scalars. Where values.has(i),
// this sets values.inverse_of(i) from values.of(i), which must not be zero. Nothing else is
// touched, so no row can spoil its neighbours.
template <class Values, class Value>
K1B_INLINE void invert_together(const Values& values, uint32_t count, const Value& one) {
  Value product = one;
  for (uint32_t i = 0; i < count; ++i) {
    // Of the values before it, until the second pass.
    update(values.inverse_of(i), values.has(i), [&] { return product; });
    update(product, values.has(i), [&] { return product * values.of(i); });
  }
  Value rest = inverse(product);
  for (uint32_t i = count; i-- > 0;) {
    update(values.inverse_of(i), values.has(i), [&] { return rest * values.inverse_of(i); });
    update(rest, values.has(i), [&] { return rest * values.of(i); });
  }
}

}  // namespace k1b::inline K1B_TARGET
