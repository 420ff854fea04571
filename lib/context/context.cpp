#include "lib/context/context.h"

#include <unistd.h>

#include <algorithm>

#include "lib/base/stopwatch.h"
#include "lib/cpu/cpu.h"

using k1b::Call;
using k1b::Kernels;
using k1b::require;
using k1b::status_of;

k1b_context::k1b_context(const k1b_config& config)
    : process_(getpid()), backend_(config.backend), pool_(config.threads) {
  if (backend_ == K1B_BACKEND_CPU) return;
  last_failure_ = status_of([&] { open_gpu(config); });
  if (last_failure_ == K1B_OK) return;
  gpu_.reset();
  require(backend_ == K1B_BACKEND_AUTO, last_failure_);
}

void k1b_context::open_gpu(const k1b_config& config) {
  gpu_ = std::make_unique<k1b::Gpu>(config, pool_);
  test_gpu();
  if (backend_ != K1B_BACKEND_AUTO) return;
  const auto gpu = [&](const Call& call) { gpu_->run(call, Kernels::kLatency); };
  const auto cpu = [&](const Call& call) { run_on_cpu(call, pool_); };
  for (uint8_t check = 0; check < k1b::kChecks.size(); ++check) {
    if (config.gpu_min_rows != 0) {
      break_evens_.at(check).fix(config.gpu_min_rows);
    } else {
      break_evens_.at(check).measure(k1b::Check{check}, gpu, cpu);
    }
  }
}

void k1b_context::test_gpu() {
  for (const Kernels kernels : {Kernels::kLatency, Kernels::kThroughput}) {
    require(k1b::passes_self_test([&](const Call& call) { gpu_->run(call, kernels); }),
            K1B_ERROR_SELF_TEST);
  }
}

void k1b_context::self_test() {
  const k1b_status absent = why_no_gpu();
  if (absent == K1B_OK && gpu_) {
    const k1b_status status = status_of([&] { test_gpu(); });
    if (status == K1B_ERROR_SELF_TEST) gpu_->device().lose(status);
    return require(status == K1B_OK, status);
  }
  require(backend_ != K1B_BACKEND_CUDA, absent);
  require(k1b::passes_self_test([](const Call& call) { run_on_cpu(call, 0, call.count); }),
          K1B_ERROR_SELF_TEST);
}

bool k1b_context::is_inherited() const { return getpid() != process_; }

// K1B_OK if the GPU is usable, or was never asked for.
k1b_status k1b_context::why_no_gpu() const {
  if (!gpu_) return last_failure_;
  return is_inherited() ? k1b_status{K1B_ERROR_FORKED} : gpu_->device().loss();
}

void k1b_context::run(const Call& call) {
  if (call.count == 0) return;
  k1b::BreakEven& break_even = break_evens_.at(static_cast<size_t>(call.rules.check));
  const k1b::Stopwatch stopwatch;
  // The CUDA backend's break-even is 0.
  if (!gpu_ || !break_even.prefers_gpu(call.count)) {
    use_cpu(call);
    return break_even.record(false, call.count, stopwatch.seconds());
  }
  const k1b_status status = try_gpu(call);
  if (status == K1B_OK) return break_even.record(true, call.count, stopwatch.seconds());
  // This redoes every row: none of a failed device's answers is kept.
  if (backend_ == K1B_BACKEND_AUTO) return use_cpu(call);
  for (size_t row = 0; row < call.count; ++row) call.outputs.reject(row);
  throw k1b::Error{status};
}

k1b_status k1b_context::try_gpu(const Call& call) {
  k1b_status status = why_no_gpu();
  if (status != K1B_OK) return status;
  status = status_of([&] { detour_rows_ += gpu_->run(call, gpu_->kernels_for(call.count)); });
  if (status == K1B_OK) {
    gpu_rows_ += call.count;
  } else {
    ++device_faults_;
    last_failure_ = status;
  }
  return status;
}

void k1b_context::use_cpu(const Call& call) {
  if (is_inherited()) {
    run_on_cpu(call, 0, call.count);
  } else {
    run_on_cpu(call, pool_);
  }
  cpu_rows_ += call.count;
}

k1b_info k1b_context::info() const {
  const k1b_status absent = why_no_gpu();
  const bool on_gpu = backend_ == K1B_BACKEND_CUDA || (gpu_ && absent == K1B_OK);
  k1b_info info = {};
  info.backend = on_gpu ? K1B_BACKEND_CUDA : K1B_BACKEND_CPU;
  info.device_status = absent != K1B_OK ? absent : last_failure_.load();
  info.threads = is_inherited() ? 1 : pool_.size();
  if (gpu_) {
    gpu_->device().properties().name.copy(info.device_name, sizeof info.device_name - 1);
    info.device_bytes = gpu_->layout().device_bytes();
    info.pinned_bytes = gpu_->layout().pinned_bytes();
    info.small_batch_rows = gpu_->layout().small.rows;
    std::transform(break_evens_.begin(), break_evens_.end(), info.gpu_min_rows,
                   [](const k1b::BreakEven& each) { return each.rows(); });
  }
  info.gpu_rows = gpu_rows_;
  info.cpu_rows = cpu_rows_;
  info.detour_rows = detour_rows_;
  info.device_faults = device_faults_;
  return info;
}
