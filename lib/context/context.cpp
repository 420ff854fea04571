#include "lib/context/context.h"

#include <algorithm>

#include "lib/base/stopwatch.h"
#include "lib/cpu/cpu.h"

using k1b::Call;
using k1b::Error;
using k1b::error_of;
using k1b::Kernels;
using k1b::require;

namespace {

void test_cpu() {
  require(k1b::passes_self_test([](const Call& call) { run_on_cpu(call, 0, call.count); }),
          K1B_ERROR_SELF_TEST);
  k1b::run_libsecp256k1s_self_test();
}

}  // namespace

k1b_context::k1b_context(const k1b_config& config) : backend_(config.backend) {
  test_cpu();
  // CUDA starts before the pool, which under a limit on tasks takes all that are left.
  if (backend_ != K1B_BACKEND_CPU) {
    give_up_gpu_unless([&] {
      gpu_ = std::make_unique<k1b::Gpu>(config, pool_);
      test_gpu();
    });
  }
  pool_.start(config.threads);
  if (gpu_ && backend_ == K1B_BACKEND_AUTO) {
    give_up_gpu_unless([&] { find_break_evens(config.gpu_min_rows); });
  }
}

void k1b_context::give_up_gpu_unless(const std::function<void()>& work) {
  const Error error = error_of(work);
  if (!error.failed()) return;
  gpu_.reset();
  last_failure_ = error;
  require(backend_ == K1B_BACKEND_AUTO, error.status);
}

void k1b_context::find_break_evens(size_t fixed_rows) {
  const auto gpu = [&](const Call& call) { gpu_->run(call, Kernels::kLatency); };
  const auto cpu = [&](const Call& call) { run_on_cpu(call, pool_); };
  for (const k1b::Check check : k1b::kChecks) {
    k1b::BreakEven& break_even = break_evens_.at(static_cast<size_t>(check));
    if (fixed_rows != 0) {
      break_even.fix(fixed_rows);
    } else {
      break_even.measure(check, gpu, cpu);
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
  test_cpu();
  const Error absent = why_no_gpu();
  if (!gpu_ || absent.failed()) return require(backend_ != K1B_BACKEND_CUDA, absent.status);
  const Error error = error_of([&] { test_gpu(); });
  if (error.status == K1B_ERROR_SELF_TEST) gpu_->device().lose(error);
  error.throw_if_failed();
}

// No error if the GPU is usable, or was never asked for.
Error k1b_context::why_no_gpu() const {
  if (!gpu_) return last_failure_;
  return is_inherited() ? Error{K1B_ERROR_FORKED} : gpu_->device().loss();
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
  const Error error = try_gpu(call);
  if (!error.failed()) return break_even.record(true, call.count, stopwatch.seconds());
  // This redoes every row: none of a failed device's answers is kept.
  if (backend_ == K1B_BACKEND_AUTO) return use_cpu(call);
  for (size_t row = 0; row < call.count; ++row) call.outputs.reject(row);
  throw Error{error};
}

Error k1b_context::try_gpu(const Call& call) {
  Error error = why_no_gpu();
  if (error.failed()) return error;
  error = error_of([&] { detour_rows_ += gpu_->run(call, gpu_->kernels_for(call.count)); });
  if (!error.failed()) {
    gpu_rows_ += call.count;
  } else {
    ++device_faults_;
    last_failure_ = error;
  }
  return error;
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
  const Error absent = why_no_gpu();
  const bool on_gpu = backend_ == K1B_BACKEND_CUDA || (gpu_ && !absent.failed());
  k1b_info info = {};
  info.backend = on_gpu ? K1B_BACKEND_CUDA : K1B_BACKEND_CPU;
  const Error failure = absent.failed() ? absent : last_failure_.load();
  info.device_status = failure.status;
  info.cuda_error = failure.cuda_error;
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
