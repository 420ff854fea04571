#include "lib/gpu/portion.h"

namespace k1b {
namespace {

// Pairs of threads gain only while each of their warps has a scheduler to itself.
constexpr size_t kDeepestForPairs = 32;

// The GPU works on four waves at once. A fifth must wait for room, and then runs almost alone.
constexpr size_t kResidentWaves = kResidentBlocks<Step::kMultiply>;
constexpr size_t kDeepestMiddling = (kResidentWaves + 1) * kMaxBlock;

}  // namespace

bool Portioner::is_middling(size_t rows) const {
  return track_ == Track::kLarge && depth_of(rows) <= kDeepestMiddling;
}

Kernels Portioner::quick_kernels(size_t rows) const {
  return depth_of(rows) > kDeepestForPairs ? Kernels::kSpread : Kernels::kPaired;
}

// The rows that are left after whole waves. On the throughput kernels they would take as long
// as one more wave. On the quick ones they are shared among all multiprocessors, as long as the
// waves are there first. Beside other requests the GPU has no idle time to spend on that.
bool Portioner::is_overhang(const Demand& demand) const {
  const size_t waves = (demand.rows - demand.waiting) / (2 * unit_);
  if (demand.requests != 1 || !is_middling(demand.rows) || waves == 0) return false;
  return waves >= kResidentWaves || demand.waiting <= unit_;
}

Portion Portioner::next(const Demand& demand) const {
  // Chunks start small and double, so that the GPU begins soon. Whole units keep the waves even.
  const size_t slots = track_ == Track::kSmall ? Layout::kSmallSlots : Layout::kLargeSlots;
  const size_t most = std::max(2 * unit_, demand.rows / slots);
  const size_t units = std::min(demand.rows - demand.waiting, most) / unit_;
  const size_t rows = std::max<size_t>(units, 1) * unit_;

  // The quick kernels do half as much work again as the throughput kernels, which end sooner once
  // the GPU is full. A large request's rows all come at once, so they fill it sooner than a
  // crowd's.
  const size_t most_to_spread = track_ == Track::kSmall ? 3 * unit_ : 11 * unit_ / 8;
  Kernels kernels = Kernels::kThroughput;
  if (demand.rows <= most_to_spread) kernels = quick_kernels(demand.rows);
  if (is_overhang(demand)) kernels = quick_kernels(demand.waiting);

  return {.rows = rows,
          .kernels = kernels,
          .depth = depth_of(std::min(demand.rows, rows * slots)),
          .is_soon_over = track_ == Track::kSmall || is_middling(demand.rows),
          .goes_first = demand.waiting > rows &&
                        is_overhang({demand.requests, demand.rows, demand.waiting - rows})};
}

}  // namespace k1b
