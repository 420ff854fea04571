// A batch that stays on the device, to time the kernels alone.
#pragma once

#include "bench/workload.h"
#include "cuda/kernels/plan.h"
#include "lib/device/device.h"

namespace k1b::bench {

// One chunk of `count` rows, with the generator's table of the default config.
class ResidentBatch {
 public:
  ResidentBatch(const Workload& workload, size_t count);

  // Returns the seconds from the first launch until the device is idle.
  double run() { return run(plan_); }

  bool answers_are_right();

 private:
  double run(const Plan& plan);
  void wait();

  const Workload& workload_;
  std::unique_ptr<Device> device_;
  Queue queue_;
  Batch batch_{};
  Plan plan_;
  uint8_t* pinned_;
};

}  // namespace k1b::bench
