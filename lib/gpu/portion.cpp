#include "lib/gpu/portion.h"

namespace k1b {
namespace {

// These count rows for each multiprocessor.

// Pairs of threads gain only while each of their warps has a scheduler to itself.
constexpr size_t kDeepestForPairs = 32;

// The spread kernels do half as much work again as the throughput kernels, which end sooner once
// the GPU is full. A large request's rows all come at once, so they fill it sooner than a crowd's.
constexpr size_t kDeepestToSpread = 88;
constexpr size_t kDeepestCrowdToSpread = 192;

// Up to here the GPU has room for all the rows at once.
constexpr size_t kDeepestResident = size_t{kMaxBlock} * kResidentBlocks<Step::kMultiply>;

}  // namespace

Portion Portioner::next(const Demand& demand) const {
  // Chunks start at half a wave and double, so that the GPU begins soon.
  const size_t half_wave = multiprocessors_ * kMaxBlock / 2;
  const size_t most = std::max(2 * half_wave, demand.rows / slots_.count);
  const size_t halves = std::min(demand.rows - demand.waiting, most) / half_wave;
  const size_t rows = std::min(std::max<size_t>(halves, 1) * half_wave, slots_.rows);
  const size_t depth = (std::min(demand.rows, rows * slots_.count) - 1) / multiprocessors_ + 1;

  const size_t deepest_to_spread =
      track_ == Track::kSmall ? kDeepestCrowdToSpread : kDeepestToSpread;
  Kernels kernels = Kernels::kThroughput;
  if (depth <= deepest_to_spread) kernels = Kernels::kSpread;
  if (depth <= kDeepestForPairs) kernels = Kernels::kPaired;

  const size_t in_flight = std::min(demand.rows, slots_.rows * slots_.count);
  return {rows, kernels, depth, in_flight <= kDeepestResident * multiprocessors_};
}

}  // namespace k1b
