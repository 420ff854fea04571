// The contract of a field of integers modulo p = 2^256 - 2^32 - 977, and what follows from it. All
// of math/ is written over this contract, and each engine has its own fields that keep it.
//
// A value of type F holds one residue for each row that the engine works on in step: one row on the
// GPU and in the scalar engine, and one to a lane in the vector engines. No operation fails, or
// lets one row affect another.
//
//   a + b, a - b, -a, half(a)   Each may give a looser type, which `auto` keeps and which converts
//   a * b, square(a)            to F. A product takes a sum of up to four values of F.
//   is_zero(a), is_odd(a)       A mask, of the representative below p
//   a == b, a != b              A mask
//   inverse(a)                  1/a. Needs no row to be 0.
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
// For one row a mask is a bool, and an update is a plain `if`. On vector lanes it is a blend.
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

// ---- The square root ----

// A chain of powers of a, in which power 0 is a. Link i squares power i so many times, and then
// multiplies it by an earlier one, to give power i + 1.
struct RootLink {
  int squares, factor;
};
constexpr int kRootLinks = 13;
constexpr int kLastRootSquares = 2;

// The binary digits of (p + 1)/4 are 223 ones, a zero, 22 ones and 00001100. Powers 1 to 11 have
// exponents of 2, 3, 6, 9, 11, 22, 44, 88, 176, 220 and 223 ones.
K1B_INLINE constexpr RootLink root_link(int i) {
  constexpr RootLink kLinks[kRootLinks] = {{1, 0},  {1, 0},  {3, 2},  {3, 2},  {2, 1},
                                           {11, 5}, {22, 6}, {44, 7}, {88, 8}, {44, 7},
                                           {3, 2},  {23, 6}, {6, 1}};
  return kLinks[i];
}

// a^((p + 1)/4): a square root of a, if it has one. Needs a in power[0].
template <class F>
K1B_INLINE F root_from(F (&power)[kRootLinks + 1]) {
  K1B_UNROLL
  for (int i = 0; i < kRootLinks; ++i)
    power[i + 1] = square_times(power[i], root_link(i).squares) * power[root_link(i).factor];
  return square_times(power[kRootLinks], kLastRootSquares);
}

template <class F>
K1B_OUTLINE F root_candidate(F a) {
  F power[kRootLinks + 1] = {a};
  return root_from(power);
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
