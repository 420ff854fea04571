// A context: its backends, the choice between them, and its counters.
#pragma once

#include "lib/base/fork.h"
#include "lib/context/break_even.h"
#include "lib/gpu/gpu.h"

struct k1b_context {
 public:
  // Needs a complete, checked config.
  explicit k1b_context(const k1b_config& config);

  bool is_inherited() const { return birthplace_.is_inherited(); }

  // If it throws, the outputs are zeroed.
  void run(const k1b::Call& call);

  void self_test();
  k1b_info info() const;

 private:
  void find_break_evens(size_t fixed_rows);
  void give_up_gpu_unless(const std::function<void()>& work);
  void test_gpu();
  k1b::Error why_no_gpu() const;
  k1b::Error try_gpu(const k1b::Call& call);
  void use_cpu(const k1b::Call& call);

  const k1b::Birthplace birthplace_{};
  const k1b_backend backend_;
  k1b::ThreadPool pool_;
  std::unique_ptr<k1b::Gpu> gpu_;
  std::array<k1b::BreakEven, k1b::kChecks.size()> break_evens_;
  std::atomic<k1b::Error> last_failure_;
  std::atomic<uint64_t> gpu_rows_ = 0;
  std::atomic<uint64_t> cpu_rows_ = 0;
  std::atomic<uint64_t> detour_rows_ = 0;
  std::atomic<uint64_t> device_faults_ = 0;
};
