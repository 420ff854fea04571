#include "lib/context/break_even.h"

#include <algorithm>
#include <cmath>

#include "lib/base/stopwatch.h"

namespace k1b {
namespace {

// A GPU takes as long for one row as for some thousands. Beyond that it wins on any machine.
constexpr size_t kMaxBreakEven = 2048;

// The break-even is measured for a lone call, which has to wake the pool. Callers that are on the
// CPU already get much more done in the same time, and on the GPU they would queue for a slot.
constexpr size_t kCrowdDiscount = 4;

double median_seconds(Check check, size_t count, const Backend& backend) {
  std::array<double, 5> seconds{};
  const bool right = answers_valid_rows(check, count, [&](const Work& work) {
    for (double& each : seconds) {
      const Stopwatch stopwatch;
      backend(work);
      each = stopwatch.seconds();
    }
  });
  require(right, K1B_ERROR_SELF_TEST);
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

// Moves by at most an eighth, so that one interrupted call does little harm.
void move_towards(std::atomic<double>& value, double target) {
  const double now = value;
  value = std::clamp(target, now * 7 / 8, now * 9 / 8);
}

}  // namespace

void BreakEven::measure(Check check, const Backend& gpu, const Backend& cpu) {
  gpu_seconds_ = median_seconds(check, 8, gpu);
  measured_rows_ = kMaxBreakEven;
  // Double the CPU's batch until it is the slower, and interpolate within that last step.
  double faster_seconds = 0;
  for (size_t count = 1; count <= kMaxBreakEven; count *= 2) {
    const double seconds = median_seconds(check, count, cpu);
    if (seconds > gpu_seconds_) {
      const size_t faster_count = count / 2;
      measured_rows_ = std::lerp(static_cast<double>(faster_count), static_cast<double>(count),
                                 (gpu_seconds_ - faster_seconds) / (seconds - faster_seconds));
      return;
    }
    faster_seconds = seconds;
  }
}

size_t BreakEven::rows() const {
  return fixed_rows_ + static_cast<size_t>(std::ceil(measured_rows_));
}

bool BreakEven::is_near(size_t count) const {
  const auto rows = static_cast<double>(count);
  return rows < 1.5 * measured_rows_ && 1.5 * rows > measured_rows_;
}

bool BreakEven::prefers_gpu(size_t count, size_t others) {
  if (others > 0) return count + (fixed_rows_ != 0 ? others : others / kCrowdDiscount) >= rows();
  const bool try_other = is_near(count) && ++near_calls_ % 16 == 0;
  return (count >= rows()) != try_other;
}

void BreakEven::record(bool on_gpu, size_t count, double seconds) {
  if (!is_near(count) || seconds <= 0) return;
  if (on_gpu) return move_towards(gpu_seconds_, seconds);
  move_towards(measured_rows_, std::min<double>(static_cast<double>(count) * gpu_seconds_ / seconds,
                                                kMaxBreakEven));
}

}  // namespace k1b
