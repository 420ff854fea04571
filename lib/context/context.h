// A context: its backends, the choice between them, and its counters.
#pragma once

#include "lib/base/fork.h"
#include "lib/context/break_even.h"
#include "lib/cpu/cpu_track.h"
#include "lib/gpu/gpu.h"

struct k1b_context {
 public:
  // Needs a complete, checked config.
  explicit k1b_context(const k1b_config& config);

  // A worker may still be on its way out of the dispatcher, and the dispatcher's threads out of the
  // pool. So the workers end first, and the pool itself last.
  ~k1b_context() { pool_.stop(); }
  k1b_context(const k1b_context&) = delete;
  k1b_context& operator=(const k1b_context&) = delete;

  bool is_inherited() const { return birthplace_.is_inherited(); }
  k1b::ThreadPool& pool() { return pool_; }

  // The pool, unless this is a forked child, which lacks its threads.
  k1b::ThreadPool* helpers() { return is_inherited() ? nullptr : &pool_; }

  size_t hash_width() const { return cpu_.hash_width(); }
  bool has_gpu() const { return gpu_ && !why_no_gpu().failed(); }

  // A blocking call. If it returns an error, the outputs are zeroed. A caller that is `alone` gets
  // no help on the CPU.
  k1b::Error run(const k1b::Work& work, bool alone = false) noexcept;

  // The same in parts, for a request with at least one row. Its track will settle it.
  void submit(k1b::Request& request);

  // For a settled request. If the GPU failed it and the backend allows, this submits it to the CPU,
  // and returns true.
  bool falls_back(k1b::Request& request);

  // Comes last. If it returns an error, the outputs are zeroed: only then does it take any time.
  k1b::Error finish(k1b::Request& request);

  // For a thread that is about to wait for a request.
  void help(const k1b::Request& request);

  void self_test();
  k1b_info info() const;

  // Batches that were destroyed in flight, and have yet to end.
  std::atomic<size_t> orphans = 0;

 private:
  void give_up_gpu_unless(const std::function<void()>& work);
  void find_break_evens(size_t fixed_rows);
  k1b::DetourCounts run_on_gpu(const k1b::Work& work, std::optional<k1b::Kernels> kernels = {});
  bool test_engine();
  bool test_hasher();
  void test_gpu();
  k1b::Error why_no_gpu() const;
  k1b::BreakEven& break_even_of(const k1b::Work& work);
  size_t share_of_crowd(const k1b::Work& work) const;
  k1b::BreakEven::Choice choose(k1b::Request& request, size_t others);
  void route(k1b::Request& request);
  void end_timing(k1b::Request& request);
  bool leaves_gpu(k1b::Request& request);

  // A thread that helps a track holds a slot or a turn, with the rows of others in it. So one whose
  // priority is below that of the library's own threads only waits.
  bool may_help() const { return k1b::niceness() <= niceness_; }

  const k1b::Birthplace birthplace_{};
  const int niceness_ = k1b::niceness();
  const k1b_backend backend_;
  k1b::Cpu cpu_;
  k1b::ThreadPool pool_;
  std::optional<k1b::CpuTrack> cpu_track_;
  std::unique_ptr<k1b::Gpu> gpu_;
  std::array<k1b::BreakEven, k1b::kChecks.size()> break_evens_;
  std::atomic<k1b::Error> last_failure_;

  alignas(64) std::atomic<size_t> crowd_ =
      0;  // The rows of all small requests that are unfinished.
  std::atomic<uint64_t> gpu_rows_ = 0;
  std::atomic<uint64_t> cpu_rows_ = 0;
  std::atomic<uint64_t> detour_rows_ = 0;
  std::atomic<uint64_t> redone_rows_ = 0;
  std::atomic<uint64_t> device_faults_ = 0;
};
