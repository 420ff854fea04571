#include "lib/base/thread_pool.h"

#include <algorithm>

#include "lib/base/spin.h"
#include "lib/base/thread.h"

namespace k1b {
namespace {

// The last slices of a chunk's staging end within this, and being woken would take as long again.
constexpr std::chrono::microseconds kLastSlicesSpin{60};

}  // namespace

void ThreadPool::start(size_t threads) {
  const Cpus cpus = Cpus::of_process();
  const size_t wanted = threads == 0 ? usable_cpu_count() : threads;
  workers_.reserve(wanted);
  const Error error = error_of([&] {
    for (; size_ < wanted; ++size_) workers_.push_back(start_thread(cpus, [this] { serve(); }));
  });
  if (threads != 0 || error.status != K1B_ERROR_THREADS) error.throw_if_failed();
}

void ThreadPool::stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  idle_.wake_all(lock);
  workers_.clear();
}

void ThreadPool::prepare_for_tasks() {
  const std::lock_guard lock(mutex_);
  if (prepared_) return;
  workers_.reserve(workers_.size() + 1);
  const Error error =
      error_of([&] { workers_.push_back(start_thread(Cpus::of_process(), [this] { serve(); })); });
  if (workers_.empty()) error.throw_if_failed();
  prepared_ = true;
}

void ThreadPool::post(const List<Task>& tasks) {
  if (tasks.empty()) return;
  std::unique_lock lock = lock_briefly(mutex_);
  tasks_.append(tasks);
  idle_.wake(lock, 1);
}

void ThreadPool::run(Loop& loop) {
  ++callers_;
  // With a caller for nearly every CPU, sharing a loop gains nothing and costs two wake-ups. Those
  // that wait count too, or each that shared would make room for the next to share.
  const auto is_crowded = [this] { return 4 * (callers_ + waiters_) > 3 * size_; };
  while (loop.given < loop.count && (is_crowded() || loop.count - loop.given <= loop.grain)) {
    loop.given += std::min(loop.grain, loop.count - loop.given);
    loop.call(loop.work, loop.finished, loop.given);
    loop.finished = loop.given;
  }
  if (loop.given == loop.count) return static_cast<void>(--callers_);
  std::unique_lock lock = lock_briefly(mutex_);
  loops_.push(loop);
  while (loop.given < loop.count) run_slice(loop, lock);
  ++waiters_;
  --callers_;  // Its CPU is free for another loop while it waits.
  idle_.wake(lock, loops_.empty() ? 0 : 1);
  loop.caller.sleep(kLastSlicesSpin);
  --waiters_;
}

void ThreadPool::run_slice(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t first = loop.given;
  const size_t last = first + std::min(loop.grain, loop.count - first);
  loop.given = last;
  const size_t left = loop.count - last;
  if (left == 0) loops_.remove(loop);
  // Waking a thread takes microseconds, and it starts tens later. So the caller wakes several, and
  // each that starts wakes two more.
  const size_t slices_left = (left + loop.grain - 1) / loop.grain;
  idle_.wake(lock, std::min({slices_left, idle_cpus(), first == 0 ? size_t{8} : 2}));
  loop.call(loop.work, first, last);
  lock_briefly(lock);
  loop.finished += last - first;
  if (loop.finished == loop.count) loop.caller.wake();
}

void ThreadPool::run_tasks(std::unique_lock<std::mutex>& lock) {
  // One at a time, so that a slow task holds up no other, unless there are so many that the lock
  // would take longer than they do.
  List<Task> tasks = tasks_.take(std::min<size_t>(1 + tasks_.size() / (4 * size_), 32));
  idle_.wake(lock, tasks_.empty() ? 0 : 1);
  while (!tasks.empty()) tasks.pop().run();
  lock_briefly(lock);
}

void ThreadPool::serve() {
  const auto can_help = [this] { return !loops_.empty() && idle_cpus() > 0; };
  std::unique_lock lock(mutex_);
  for (;;) {
    idle_.wait(lock, [&] { return stopping_ || !tasks_.empty() || can_help(); });
    if (stopping_) return;
    if (!tasks_.empty()) run_tasks(lock);
    if (can_help()) {
      ++helpers_;
      // Short loops pass long ones, and equal ones end one after another, so that the next can
      // start before the workers run dry.
      run_slice(
          loops_.least_by([](const Loop& loop) { return (loop.count - loop.given) / loop.grain; }),
          lock);
      --helpers_;
    }
  }
}

}  // namespace k1b
