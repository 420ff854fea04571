#include <cstring>
#include <stdexcept>

#include "bench/arithmetic.h"
#include "cuda/kernels/generator_table.h"
#include "cuda/kernels/launch.h"

namespace k1b::bench {
namespace {

template <Operation O>
constexpr int kRounds = O == Operation::kInverse    ? 32
                        : O >= Operation::kDoubling ? 512
                                                    : 4096;

// 64 products a round, in the carry chains that the field's product is made of.
K1B_INLINE void multiply_words(Jacobian<Field>& p) {
  K1B_UNROLL
  for (int i = 0; i < 8; ++i) {
    ProductRow::of(p.z.bits.word, p.y.bits.word[i]).add_to(p.x.bits.word);
    ProductRow::of(p.z.bits.word + 1, p.x.bits.word[i]).add_to(p.y.bits.word);
  }
}

template <Operation O>
K1B_INLINE Jacobian<Field> repeat(Jacobian<Field> start, const Affine<Field>& other) {
  Losses losses;
  const Hasty mode(&losses);
  Jacobian<HastyField> p = {in(mode, start.x), in(mode, start.y), in(mode, start.z)};
  K1B_NO_UNROLL
  for (int i = 0; i < kRounds<O>; ++i) {
    if constexpr (O == Operation::kImadWide) multiply_words(start);
    if constexpr (O == Operation::kInverse) start.x = inverse(start.x) + start.y;
    if constexpr (O == Operation::kMultiply) p.x = p.x * p.y;
    if constexpr (O == Operation::kSquare) p.x = square(p.x);
    if constexpr (O == Operation::kDoubling) p = twice(p);
    if constexpr (O == Operation::kAddition)
      p = add_distinct(p, {in(mode, other.x), in(mode, other.y)});
  }
  if (O == Operation::kImadWide || O == Operation::kInverse) return start;
  return losses.any() ? Jacobian<Field>{}
                      : Jacobian<Field>{field(p.x.bits), field(p.y.bits), field(p.z.bits)};
}

K1B_INLINE Jacobian<Field> start_of(uint32_t thread, const Affine<Field>& seed) {
  return {seed.x * field(thread + 2), seed.y * field(thread + 3),
          seed.x * seed.y * field(thread + 5)};
}

template <Operation O>
__global__ __launch_bounds__(kMaxBlock, kResidentBlocks<Step::kMultiply>) void kernel(
    Affine<Field> seed, Jacobian<Field>* results) {
  const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  results[thread] = repeat<O>(start_of(thread, seed), seed);
}

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <Operation O>
Loop measure() {
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const uint32_t blocks = 2 * kResidentBlocks<Step::kMultiply> * multiprocessors;
  const uint32_t threads = blocks * kMaxBlock;
  Jacobian<Field>* results = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  check(cudaMalloc(&results, threads * sizeof *results));
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  check(cudaEventRecord(start));
  kernel<O><<<blocks, kMaxBlock>>>(field(generator()), results);
  check(cudaEventRecord(end));
  Jacobian<Field> last;
  check(cudaMemcpy(&last, results + threads - 1, sizeof last, cudaMemcpyDeviceToHost));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, end));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
  check(cudaFree(results));

  const Jacobian<Field> expected =
      repeat<O>(start_of(threads - 1, field(generator())), field(generator()));
  if (std::memcmp(&last, &expected, sizeof last) != 0) throw std::runtime_error("wrong result");
  return {1.0 * threads * kRounds<O> * (O == Operation::kImadWide ? 64 : 1), milliseconds / 1e3};
}

}  // namespace

Loop time_operation(Operation operation) {
  using enum Operation;
  constexpr Loop (*kMeasures[])() = {measure<kImadWide>, measure<kMultiply>, measure<kSquare>,
                                     measure<kInverse>,  measure<kDoubling>, measure<kAddition>};
  return kMeasures[static_cast<int>(operation)]();
}

}  // namespace k1b::bench
