// A context: its backends, the choice between them, and its counters.
#pragma once

#include <sys/types.h>

#include "lib/context/break_even.h"
#include "lib/gpu/gpu.h"

struct k1b_context {
 public:
  // Needs a complete, checked config.
  explicit k1b_context(const k1b_config& config);

  // Whether this process is a forked child of the one that opened the context. There its threads
  // are gone, its locks may be held for good, and CUDA is unusable.
  bool is_inherited() const;

  // If it throws, the outputs are zeroed.
  void run(const k1b::Call& call);

  void self_test();
  k1b_info info() const;

 private:
  void open_gpu(const k1b_config& config);
  void test_gpu();
  k1b_status why_no_gpu() const;
  k1b_status try_gpu(const k1b::Call& call);
  void use_cpu(const k1b::Call& call);

  const pid_t process_;
  const k1b_backend backend_;
  k1b::ThreadPool pool_;
  std::unique_ptr<k1b::Gpu> gpu_;
  std::array<k1b::BreakEven, k1b::kChecks.size()> break_evens_;
  std::atomic<k1b_status> last_failure_ = K1B_OK;
  std::atomic<uint64_t> gpu_rows_ = 0;
  std::atomic<uint64_t> cpu_rows_ = 0;
  std::atomic<uint64_t> detour_rows_ = 0;
  std::atomic<uint64_t> device_faults_ = 0;
};
