#include "lib/break_even.h"

#include <algorithm>
#include <chrono>

namespace k1b {
namespace {

// A GPU takes as long for one row as for some thousands. Beyond that it wins on any machine.
constexpr size_t kMaxBreakEven = 2048;

double median_seconds(Check check, size_t count, const Backend& backend) {
  std::array<double, 5> seconds{};
  const bool right = answers_valid_rows(check, count, [&](const Call& call) {
    for (double& each : seconds) {
      const auto start = std::chrono::steady_clock::now();
      backend(call);
      each = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  });
  require(right, K1B_ERROR_SELF_TEST);
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

}  // namespace

size_t measure_break_even(Check check, const Backend& gpu, const Backend& cpu) {
  const double gpu_time = median_seconds(check, 8, gpu);
  // Double the CPU's batch until it is the slower, and interpolate within that last step.
  size_t faster_count = 0;
  double faster_time = 0;
  for (size_t count = 1; count <= kMaxBreakEven; count *= 2) {
    const double time = median_seconds(check, count, cpu);
    if (time > gpu_time) {
      const double share = (gpu_time - faster_time) / (time - faster_time);
      return faster_count + 1 +
             static_cast<size_t>(share * static_cast<double>(count - faster_count));
    }
    faster_count = count;
    faster_time = time;
  }
  return kMaxBreakEven;
}

}  // namespace k1b
