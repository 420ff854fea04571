#include "lib/context/break_even.h"

#include <algorithm>
#include <cmath>

#include "lib/base/stopwatch.h"
#include "lib/request/manifest.h"

namespace k1b {
namespace {

// Hashing a byte of a message or a payload on one thread, roughly.
constexpr double kCpuByteSeconds = 5e-9;
constexpr double kGpuByteSeconds = 60e-9;

// The share of the time that goes to trials.
constexpr double kTrialShare = 1.0 / 64;

// The break-even is measured for a lone call, which has to wake the pool. Callers that are on the
// CPU already get much more done in the same time, and on the GPU they would queue for a slot.
const double kCrowdDiscount = static_cast<double>(knob("K1X_CROWD", 20)) / 10;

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

// Moves by at most that share, so that one interrupted call does little harm.
void move_towards(std::atomic<double>& value, double target, double share) {
  const double now = value;
  value = std::clamp(target, now * (1 - share), now * (1 + share));
}

}  // namespace

Load Load::of(const Work& work, size_t threads, size_t room) {
  // If the GPU is the quicker for the first rows, it is for all.
  const size_t rows = std::min(work.count, kMostRows);
  const Extra extra = work.rows->extra(0, rows);
  const auto annexed = static_cast<double>(extra.annexed);
  return {.rows = rows,
          .cpu_hashing = kCpuByteSeconds * annexed / static_cast<double>(std::min(threads, rows)),
          .gpu_hashing = kGpuByteSeconds * static_cast<double>(extra.longest),
          .trips = std::max(annexed / static_cast<double>(room), 1.0),
          // What the host works through takes both backends equally long.
          .is_telling = rows == work.count && extra.is_short() &&
                        extra.annexed + extra.worked <= kWorkedBytesPerRow * rows};
}

void BreakEven::measure(Check check, const Backend& gpu, const Backend& cpu) {
  gpu_seconds_ = median_seconds(check, 8, gpu);
  // Double the CPU's batch until it is the slower, and interpolate within that last step.
  double faster_seconds = 0;
  for (size_t count = 1; count <= Load::kMostRows; count *= 2) {
    const double seconds = median_seconds(check, count, cpu);
    if (seconds > gpu_seconds_) {
      const size_t faster_count = count / 2;
      row_seconds_ =
          gpu_seconds_ / std::lerp(static_cast<double>(faster_count), static_cast<double>(count),
                                   (gpu_seconds_ - faster_seconds) / (seconds - faster_seconds));
      return;
    }
    faster_seconds = seconds;
  }
  row_seconds_ = row_seconds();
}

double BreakEven::row_seconds() const {
  return std::max<double>(row_seconds_, gpu_seconds_ / Load::kMostRows);
}

size_t BreakEven::rows() const {
  return is_measured() ? static_cast<size_t>(std::ceil(gpu_seconds_ / row_seconds())) : fixed_rows_;
}

BreakEven::Choice BreakEven::choose(const Load& load, size_t others, Clock::time_point now) {
  const double rows = static_cast<double>(load.rows) + static_cast<double>(others) / kCrowdDiscount;
  const double cpu = rows * row_seconds() + load.cpu_hashing;
  const double gpu = (gpu_seconds_ + load.gpu_hashing) * load.trips;
  if (!load.is_telling || is_timing_ || is_timing_.exchange(true)) return {cpu >= gpu};
  const bool is_trial = credit_ >= std::max(cpu, gpu);
  if (is_trial) credit_ = 0;
  load_ = load;
  on_gpu_ = (cpu >= gpu) != is_trial;
  is_handicapped_ = is_trial || others > 0;
  start_ = now;
  return {on_gpu_, true};
}

void BreakEven::record(bool failed, Clock::time_point now) {
  const double seconds = std::chrono::duration<double>(now - start_).count();
  if (!failed && seconds > 0) {
    credit_ += seconds * kTrialShare;
    learn(std::max(seconds - (on_gpu_ ? load_.gpu_hashing : load_.cpu_hashing), seconds / 2));
  }
  is_timing_ = false;
}

// A request with a handicap can show only that its backend is quicker than was thought, and then it
// is believed at once.
void BreakEven::learn(double seconds) {
  constexpr double kStep = 1.0 / 8;
  if (on_gpu_) {
    if (!is_handicapped_) return move_towards(gpu_seconds_, seconds, kStep);
    gpu_seconds_ = std::min<double>(gpu_seconds_, seconds);
    return;
  }
  // More rows never take longer each. So a request that beat the GPU puts a ceiling on a row's time
  // at the break-even, and one that lost puts a floor under it.
  const auto rows = static_cast<double>(load_.rows);
  const double each = seconds / rows;
  const bool won = seconds < gpu_seconds_;
  if (won != (each < row_seconds_)) return;
  if (is_handicapped_) {
    if (won) row_seconds_ = each;
    return;
  }
  // Far below the break-even a request loses only when it is interrupted.
  move_towards(row_seconds_, each, kStep * std::min(rows * row_seconds() / gpu_seconds_, 1.0));
}

}  // namespace k1b
