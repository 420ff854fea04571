#include "lib/base/thread_pool.h"

#include <algorithm>

#include "lib/base/spin.h"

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
    for (; size_ < wanted; ++size_) workers_.emplace_back(cpus, [this] { serve(); });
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
      error_of([&] { workers_.emplace_back(Cpus::of_process(), [this] { serve(); }); });
  if (workers_.empty()) error.throw_if_failed();
  prepared_ = true;
}

void ThreadPool::post(const List<Task>& tasks) {
  if (tasks.empty()) return;
  std::unique_lock lock = lock_briefly(mutex_);
  tasks_.append(tasks);
  idle_.wake(lock, 1);
}

void ThreadPool::post_long(const List<Task>& tasks, bool from_long_task) {
  if (tasks.empty()) return;
  std::unique_lock lock = lock_briefly(mutex_);
  long_tasks_.append(tasks);
  idle_.wake(lock, tasks.size() - (from_long_task ? 1 : 0));
}

void ThreadPool::help(const std::atomic<bool>& enough) {
  std::unique_lock lock = lock_briefly(mutex_);
  while (!enough && !long_tasks_.empty()) run_long_task(lock);
  idle_.wake(lock, long_tasks_.empty() ? 0 : 1);
}

void ThreadPool::run(Loop& loop) {
  ++callers_;
  // With a caller for nearly every CPU, sharing a loop gains nothing and costs two wake-ups. Those
  // that wait count too, or each that shared would make room for the next to share.
  const auto is_crowded = [this] { return 4 * (callers_ + waiters_) > 3 * size_; };
  while (loop.given < loop.count && (is_crowded() || loop.most_slices_left() == 1)) {
    const size_t first = loop.take(1);
    loop.call(loop.work, first, loop.given);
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
  const size_t first = loop.take(size_);
  const size_t last = loop.given;
  if (last == loop.count) loops_.remove(loop);
  const bool is_first = first == 0;
  const size_t wanted = std::min(loop.most_slices_left(), idle_cpus());
  if (loop.is_brief && is_first) {
    idle_.wake_apart(lock, wanted);
  } else {
    // Waking a thread takes microseconds, and it starts tens later. So the caller wakes several,
    // and each that starts wakes two more.
    idle_.wake(lock, loop.is_brief ? 0 : std::min(wanted, is_first ? size_t{8} : 2));
  }
  loop.call(loop.work, first, last);
  lock_briefly(lock);
  loop.finished += last - first;
  if (loop.finished == loop.count) loop.caller.wake();
}

// Returns how many it ran.
size_t ThreadPool::run_tasks(std::unique_lock<std::mutex>& lock) {
  // One at a time, so that a slow task holds up no other, unless there are so many that the lock
  // would take longer than they do. That is sooner when no idle worker could take them.
  const size_t parts = idle_.empty() ? 8 : 4 * size_;
  List<Task> tasks = tasks_.take(std::min<size_t>(1 + tasks_.size() / parts, 32));
  idle_.wake(lock, has_tasks() ? 1 : 0);
  const size_t count = tasks.size();
  while (!tasks.empty()) tasks.pop().run();
  lock_briefly(lock);
  return count;
}

void ThreadPool::run_long_task(std::unique_lock<std::mutex>& lock) {
  Task& task = long_tasks_.pop();
  ++helpers_;
  idle_.wake(lock, has_tasks() ? 1 : 0);
  task.run();
  lock_briefly(lock);
  --helpers_;
}

void ThreadPool::serve() {
  const auto can_help = [this] { return !loops_.empty() && idle_cpus() > 0; };
  std::unique_lock lock(mutex_);
  for (;;) {
    idle_.wait(lock, [&] { return stopping_ || has_tasks() || can_help(); });
    if (stopping_) return;
    // Callbacks often submit again. If they come first, their rows share the next long task.
    for (size_t due = tasks_.size(); due > 0 && !tasks_.empty();)
      due -= std::min(due, run_tasks(lock));
    if (can_help()) {
      ++helpers_;
      // Short loops pass long ones, and equal ones end one after another, so that the next can
      // start before the workers run dry.
      run_slice(loops_.least_by([](const Loop& loop) { return loop.most_slices_left(); }), lock);
      --helpers_;
    }
    if (!long_tasks_.empty()) run_long_task(lock);
  }
}

}  // namespace k1b
