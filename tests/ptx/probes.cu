// One straight-line kernel for each routine that contains assembly. They are never launched: the
// tests interpret their PTX, and count their instructions. Each reads words from `in` and writes
// words to `out`.
#include "cuda/arithmetic/field.h"
#include "cuda/arithmetic/scalar.h"

using namespace k1b;

namespace {

// Gives the result, and then the two counts of losses.
template <class Operation>
__device__ __forceinline__ void hasty(const U256* in, U256* out, Operation operation) {
  Losses losses;
  const Hasty mode(&losses);
  out[0] = operation([&](int i) { return HastyField{mode, in[i]}; }).bits;
  out[1] = {losses.carries, losses.borrows};
}

// Runs a chain on the first N words. Gives them, and then its carry.
template <int N, class Chain>
__device__ __forceinline__ void chain(const uint32_t* in, uint32_t* out, Chain run) {
  uint32_t r[N + 1];
  for (int i = 0; i < N; ++i) r[i] = in[i];
  r[N] = run(r, in + N);
  for (int i = 0; i <= N; ++i) out[i] = r[i];
}

}  // namespace

// clang-format off
#define PROBE(name, In, Out) extern "C" __global__ void name(const In* in, Out* out)
#define HASTY(name, value) PROBE(name, U256, U256) { hasty(in, out, [&](auto x) { return value; }); }
#define CHAIN(name, N, call) \
  PROBE(name, uint32_t, uint32_t) { chain<N>(in, out, [](auto r, auto a) { return call; }); }

CHAIN(add_4, 4, add_words<4>(r, a))
CHAIN(add_8, 8, add_words<8>(r, a))
CHAIN(add_16, 16, add_words<16>(r, a))
CHAIN(subtract_4, 4, subtract_words<4>(r, a))
CHAIN(subtract_8, 8, subtract_words<8>(r, a))
CHAIN(subtract_16, 16, subtract_words<16>(r, a))
CHAIN(products_1, 2, add_products<1>(r, a, a[8]))
CHAIN(products_2, 4, add_products<2>(r, a, a[8]))
CHAIN(products_3, 6, add_products<3>(r, a, a[8]))
CHAIN(products_4, 8, add_products<4>(r, a, a[8]))
CHAIN(squares, 16, (add_squares(r, a), 0))

PROBE(product, U256, U512) { *out = wide_product(U256(in[0]), U256(in[1])); }
PROBE(square_wide, U256, U512) { *out = wide_square(U256(*in)); }
PROBE(less, U256, uint32_t) { *out = in[0] < in[1] ? 1 : 0; }

PROBE(exact_reduce, U512, Field) { *out = reduce(Exact{}, *in); }
PROBE(exact_multiply, U256, Field) { *out = reduce(Exact{}, wide_product(in[0], in[1])); }
PROBE(exact_square, U256, Field) { *out = reduce(Exact{}, wide_square(*in)); }
PROBE(exact_add, Field, Field) { *out = in[0] + in[1]; }
PROBE(exact_subtract, Field, Field) { *out = in[0] - in[1]; }
PROBE(exact_half, Field, Field) { *out = half(*in); }
PROBE(exact_canonical, Field, U256) { *out = canonical(*in); }

HASTY(hasty_multiply, x(0) * x(1))
HASTY(hasty_square, square(x(0)))
HASTY(hasty_add, x(0) + x(1))
HASTY(hasty_subtract, x(0) - x(1))
HASTY(hasty_half, half(x(0)))
HASTY(hasty_difference, reduce_difference(x(0).mode(), reinterpret_cast<const U512*>(in)[0],
                                          reinterpret_cast<const U512*>(in)[1]))

PROBE(scalar_reduce, U512, Scalar) { *out = reduce_mod_n(*in); }
PROBE(scalar_negate, Scalar, Scalar) { *out = -*in; }
// clang-format on
