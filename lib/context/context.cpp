#include "lib/context/context.h"

#include "lib/base/thread.h"
#include "lib/ethereum/hasher.h"

using k1b::Error;
using k1b::error_of;
using k1b::Kernels;
using k1b::Request;
using k1b::require;
using k1b::Track;
using k1b::Work;
using k1b::ethereum::Hasher;

namespace {

void test_last_resort() { require(k1b::last_resort_passes_self_test(), K1B_ERROR_SELF_TEST); }

// Only the reference keeps away from the vectors altogether.
size_t hash_width_for(const k1b_config& config) {
  return config.backend == K1B_BACKEND_REFERENCE ? 1 : Hasher::best_width(config.max_cpu_engine);
}

}  // namespace

// ---- Opening and testing ----

k1b_context::k1b_context(const k1b_config& config)
    : backend_(config.backend),
      // The CUDA backend judges nothing on the CPU.
      cpu_(backend_ == K1B_BACKEND_AUTO || backend_ == K1B_BACKEND_CPU
               ? config.max_cpu_engine
               : k1b_engine{K1B_ENGINE_LIBSECP256K1},
           config.threads, hash_width_for(config)) {
  test_last_resort();
  test_hasher();
  test_engine();
  // CUDA starts before the pool, which under a limit on tasks takes all that are left.
  if (backend_ == K1B_BACKEND_AUTO || backend_ == K1B_BACKEND_CUDA) {
    give_up_gpu_unless([&] {
      gpu_ = std::make_unique<k1b::Gpu>(config, pool_);
      test_gpu();
    });
  }
  pool_.start(config.threads);
  cpu_track_.emplace(cpu_, pool_);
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
  const auto gpu = [&](const Work& work) { run_on_gpu(work); };
  const auto cpu = [&](const Work& work) { cpu_.run(work, &pool_); };
  const auto one_thread = [&](const Work& work) { cpu_.run(work); };
  for (const k1b::Check check : k1b::kChecks) {
    k1b::BreakEven& break_even = break_evens_.at(static_cast<size_t>(check));
    if (fixed_rows != 0) {
      break_even.fix(fixed_rows);
    } else {
      break_even.measure(timer_of(check, gpu), timer_of(check, cpu), timer_of(check, one_thread),
                         pool_.size());
    }
  }
}

// For the library's own rows, which the counters leave out.
k1b::DetourCounts k1b_context::run_on_gpu(const Work& work, std::optional<Kernels> kernels) {
  k1b::AwaitedRequest request(work);
  request.kernels = kernels;
  request.track = k1b::Gpu::track_for(kernels);
  gpu_->run(request, may_help());
  request.error.throw_if_failed();
  return request.detours;
}

// Returns whether it passed. The known answers have rare rows among them, and no damaged ones.
bool k1b_context::test_engine() {
  size_t damaged = 0;
  const auto usual = [&](const Work& work) { damaged += cpu_.run(work).damaged; };
  const auto without_pass = [&](const Work& work) {
    const k1b::Range range = {&work, 0, 1};
    damaged += cpu_.run_without_pass({&range, 1}).damaged;
  };
  const bool has_engine = cpu_.has_engine();
  if (has_engine) {
    const bool right = k1b::passes_self_test(usual, cpu_.grain().step) &&
                       k1b::passes_self_test_alone(without_pass) &&
                       (cpu_.engine() != K1B_ENGINE_IFMA || k1b::passes_self_test_alone(usual));
    if (right && damaged == 0) return true;
    cpu_.give_up_engine();
    cpu_.faults += std::max<size_t>(damaged, 1);
  }
  // The last resort has had its rows. Nothing can take the parser's place.
  require(k1b::finds_known_sender(usual), K1B_ERROR_SELF_TEST);
  return !has_engine;
}

// Returns whether it passed. A wrong digest would give a valid, false sender.
bool k1b_context::test_hasher() {
  if (Hasher::passes_self_test(cpu_.hash_width())) return true;
  cpu_.give_up_hashing_lanes();
  ++cpu_.faults;
  require(Hasher::passes_self_test(1), K1B_ERROR_SELF_TEST);
  return false;
}

void k1b_context::test_gpu() {
  for (const Kernels kernels : k1b::Gpu::all_kernels()) {
    const auto gpu = [&](const Work& work) { return run_on_gpu(work, kernels); };
    require(k1b::passes_self_test(gpu) && k1b::repeats_after_a_loss(gpu), K1B_ERROR_SELF_TEST);
  }
}

void k1b_context::self_test() {
  test_last_resort();
  const bool hasher_passed = test_hasher();
  require(test_engine() && hasher_passed, K1B_ERROR_SELF_TEST);
  const Error absent = why_no_gpu();
  if (!gpu_ || absent.failed()) return require(backend_ != K1B_BACKEND_CUDA, absent.status);
  const Error error = error_of([&] { test_gpu(); });
  if (error.status == K1B_ERROR_SELF_TEST) gpu_->lose(error);
  error.throw_if_failed();
}

// ---- Routing ----

// No error if the GPU is usable, or was never asked for.
Error k1b_context::why_no_gpu() const {
  if (!gpu_) return last_failure_;
  return is_inherited() ? Error{K1B_ERROR_FORKED} : gpu_->loss();
}

// Of the first check among its rows. The CUDA backend's are all 0.
k1b::BreakEven& k1b_context::break_even_of(const Work& work) {
  const k1b::CheckSet checks = work.rows->shape().checks;
  size_t index = 0;
  while (!checks.has(k1b::kChecks.at(index))) ++index;
  return break_evens_.at(index);
}

// A large request shares no launch with a small one, so it is no reason to join it on the GPU. Nor
// is one with blanks, for the rows that it has left out: those would come too late for its launch.
size_t k1b_context::share_of_crowd(const Work& work) const {
  return work.count <= gpu_->small_rows() && work.blanks == 0 ? work.count : 0;
}

// Needs a GPU that is usable.
k1b::BreakEven::Choice k1b_context::choose(Request& request, size_t others) {
  const Work& work = request.work;
  request.head = k1b::Head::of(work, std::max(gpu_->small_rows(), k1b::Load::kMostRows + 1));
  k1b::BreakEven& break_even = break_even_of(work);
  if (!break_even.is_measured()) return {work.count + others >= break_even.rows()};
  return break_even.choose(k1b::Load::of(request.head, pool_.size(), gpu_->room()), others,
                           k1b::Clock::now());
}

// Chooses the request's track.
void k1b_context::route(Request& request) {
  request.head = {};
  request.detours = {};
  request.error = why_no_gpu();
  k1b::BreakEven::Choice choice = {false};
  if (gpu_) {
    const size_t others = crowd_.fetch_add(share_of_crowd(request.work));
    if (!request.error.failed()) choice = choose(request, others);
  }
  request.is_timed = choice.is_timed;
  request.track.store(choice.on_gpu ? gpu_->track_for(request) : Track::kCpu,
                      std::memory_order_relaxed);
  if (backend_ != K1B_BACKEND_CUDA) request.error = {};
}

void k1b_context::end_timing(Request& request) {
  if (!std::exchange(request.is_timed, false)) return;
  break_even_of(request.work).record(request.error.failed(), k1b::Clock::now());
}

// Counts a failure on the GPU, and returns whether the request is to be done again on the CPU. Then
// none of the device's answers is kept.
bool k1b_context::leaves_gpu(Request& request) {
  if (request.track == Track::kCpu || !request.error.failed()) return false;
  ++device_faults_;
  last_failure_ = request.error;
  end_timing(request);
  request.track = Track::kCpu;
  if (backend_ == K1B_BACKEND_CUDA) return false;
  request.error = {};
  return true;
}

Error k1b_context::run(const Work& work, bool alone) noexcept {
  if (work.count == 0) return {};
  k1b::AwaitedRequest request(work);
  k1b::with_enough_stack([&] {
    route(request);
    if (request.track != Track::kCpu) gpu_->run(request, may_help());
    leaves_gpu(request);
    if (request.track == Track::kCpu && !request.error.failed()) {
      request.error = cpu_.settle(cpu_.run(work, alone ? nullptr : helpers()));
    }
  });
  return finish(request);
}

void k1b_context::submit(Request& request) {
  route(request);
  if (request.track != Track::kCpu) return gpu_->submit(request);
  if (!request.error.failed()) return cpu_track_->submit(request);
  k1b::List<Request> refused;
  refused.push(request);
  hand_back(refused, pool_);
}

bool k1b_context::falls_back(Request& request) {
  if (!leaves_gpu(request)) return false;
  cpu_track_->submit(request);
  return true;
}

void k1b_context::help(const Request& request) {
  if (!may_help()) return;
  const Track track = request.track;
  track == Track::kCpu ? pool_.help(request.is_settled) : gpu_->help(request, track);
}

Error k1b_context::finish(Request& request) {
  const Work& work = request.work;
  end_timing(request);
  if (request.error.failed()) {
    for (size_t row = 0; row < work.count; ++row) work.outputs.reject(row);
  } else if (request.track == Track::kCpu) {
    cpu_rows_ += work.count - work.blanks;
  } else {
    gpu_rows_ += work.count - work.blanks;
    if (request.detours.any > 0) {
      detour_rows_ += request.detours.any;
      redone_rows_ += request.detours.redone;
    }
  }
  if (gpu_) crowd_ -= share_of_crowd(work);
  return request.error;
}

k1b_info k1b_context::info() const {
  const Error absent = why_no_gpu();
  const Error failure = absent.failed() ? absent : last_failure_.load();
  const bool on_gpu = backend_ == K1B_BACKEND_CUDA || (gpu_ && !absent.failed());
  k1b_info info = {};
  info.backend = on_gpu ? K1B_BACKEND_CUDA : K1B_BACKEND_CPU;
  if (backend_ == K1B_BACKEND_REFERENCE) info.backend = backend_;
  info.device_status = failure.status;
  info.cuda_error = failure.cuda_error;
  info.threads = is_inherited() ? 1 : pool_.size();
  if (gpu_) {
    gpu_->describe(info);
    std::transform(break_evens_.begin(), break_evens_.end(), info.gpu_min_rows,
                   [](const k1b::BreakEven& each) { return each.rows(); });
  }
  info.gpu_rows = gpu_rows_;
  info.cpu_rows = cpu_rows_;
  info.detour_rows = detour_rows_;
  info.redone_rows = redone_rows_;
  info.device_faults = device_faults_;
  info.cpu_engine = cpu_.engine();
  info.cpu_detour_rows = cpu_.rare_rows;
  info.cpu_faults = cpu_.faults;
  return info;
}
