// One straight-line kernel for each routine that contains assembly. They are never launched: the
// tests reason about their PTX, and count their instructions. Each reads words from `in` and writes
// words to `out`.
#include "cuda/arithmetic/field.h"
#include "math/integers/scalar.h"

using namespace k1b;

namespace {

// Takes the two counts of losses after its arguments, and gives them after its result.
template <int Arguments, class Operation>
__device__ __forceinline__ void hasty(const U256* in, U256* out, Operation operation) {
  Losses losses = {in[Arguments].word[0], in[Arguments].word[1]};
  const Hasty mode(&losses);
  out[0] = operation([&](int i) { return HastyField{mode, in[i]}; }).bits;
  out[1] = {losses.carries, losses.borrows};
}

__device__ __forceinline__ U512 wide(const U256* in) { return *reinterpret_cast<const U512*>(in); }

}  // namespace

// clang-format off
#define PROBE(name, In, Out) extern "C" __global__ void name(const In* in, Out* out)
#define HASTY(name, N, value) PROBE(name, U256, U256) { hasty<N>(in, out, [&](auto x) { return value; }); }

PROBE(product, U256, U512) { *out = wide_product(U256(in[0]), U256(in[1])); }
PROBE(square_wide, U256, U512) { *out = wide_square(U256(*in)); }
PROBE(square_and_twice, U256, U512) { *out = wide_square(U256(in[0]), ProductSum(in[1])); }

PROBE(exact_reduce, U512, Field) { *out = reduce(Exact{}, *in); }
PROBE(exact_add, Field, Field) { *out = in[0] + in[1]; }
PROBE(exact_subtract, Field, Field) { *out = in[0] - in[1]; }
PROBE(exact_negate, Field, Field) { *out = -*in; }
PROBE(exact_half, Field, Field) { *out = half(*in); }
PROBE(exact_canonical, Field, U256) { *out = canonical(*in); }

HASTY(hasty_reduce, 2, reduce(x(0).mode(), wide(in)))
HASTY(hasty_add, 2, x(0) + x(1))
HASTY(hasty_subtract, 2, x(0) - x(1))
HASTY(hasty_negate, 1, -x(0))
HASTY(hasty_half, 1, half(x(0)))
HASTY(hasty_difference, 4, reduce_difference(x(0).mode(), wide(in), wide(in + 2)))

PROBE(scalar_reduce, U512, Scalar<CarryChains>) { *out = Scalar<CarryChains>::reduce(*in); }
PROBE(scalar_negate, Scalar<CarryChains>, Scalar<CarryChains>) { *out = -*in; }

// These two are only counted. Each is a product and a reduction, which are proved apart.
HASTY(counted_multiply, 2, x(0) * x(1))
HASTY(counted_square, 1, square(x(0)))
// clang-format on
