// The batch size at which the GPU overtakes the CPU.
#pragma once

#include <atomic>

#include "lib/context/known_answers.h"

namespace k1b {

// For one check. Threads share it without a lock: a lost update only delays the next.
class BreakEven {
 public:
  // Sets it for good. Until this or `measure` is called it is 0.
  void fix(size_t rows) { fixed_rows_ = rows; }

  // Times both backends, for some milliseconds. From then on it follows the calls that are near it,
  // because the speed of a CPU changes with whatever else the machine does.
  void measure(Check check, const Backend& gpu, const Backend& cpu);

  size_t rows() const;

  // For a request of `count` rows, while `others` are waiting too. Near the break-even, one lone
  // call in 16 goes to the other backend, to keep both timed.
  bool prefers_gpu(size_t count, size_t others = 0);

  // For a lone call.
  void record(bool on_gpu, size_t count, double seconds);

 private:
  bool is_near(size_t count) const;

  size_t fixed_rows_ = 0;
  std::atomic<double> measured_rows_ = 0;
  std::atomic<double> gpu_seconds_ = 0;
  std::atomic<unsigned> near_calls_ = 0;
};

}  // namespace k1b
