#include "lib/base/thread_pool.h"

#include <algorithm>

#include "lib/base/spin.h"
#include "lib/base/thread.h"

namespace k1b {

void ThreadPool::start(size_t threads) {
  const cpu_set_t cpus = process_cpus();
  const size_t wanted = threads == 0 ? usable_cpu_count() : threads;
  workers_.reserve(wanted);
  const Error error = error_of([&] {
    for (; size_ < wanted; ++size_) workers_.push_back(start_thread(cpus, [this] { serve(); }));
  });
  if (threads != 0 || error.status != K1B_ERROR_THREADS) error.throw_if_failed();
}

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wanted_.notify_all();
  workers_.clear();
}

void ThreadPool::prepare_for_tasks() {
  const std::lock_guard lock(mutex_);
  if (prepared_) return;
  const Error error =
      error_of([&] { workers_.push_back(start_thread(process_cpus(), [this] { serve(); })); });
  if (workers_.empty()) error.throw_if_failed();
  prepared_ = true;
}

void ThreadPool::post(const List<Task>& tasks) {
  if (tasks.empty()) return;
  std::unique_lock lock = lock_briefly(mutex_);
  tasks_.append(tasks);
  lock.unlock();
  wanted_.notify_one();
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
  if (!loops_.empty()) wanted_.notify_one();
  loop.done.wait(lock, [&] { return loop.finished == loop.count; });
  --waiters_;
}

void ThreadPool::run_slice(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t first = loop.given;
  const size_t last = first + std::min(loop.grain, loop.count - first);
  loop.given = last;
  const size_t left = loop.count - last;
  if (left == 0) loops_.remove(loop);
  const bool wants_help = left > 0 && has_idle_cpu();
  lock.unlock();
  // Waking a thread takes microseconds, so each one that starts wakes two more.
  if (wants_help) wanted_.notify_one();
  if (wants_help && left > loop.grain) wanted_.notify_one();
  loop.call(loop.work, first, last);
  lock_briefly(lock);
  loop.finished += last - first;
  if (loop.finished == loop.count) loop.done.notify_one();
}

void ThreadPool::run_tasks(std::unique_lock<std::mutex>& lock) {
  // One at a time, so that a slow task holds up no other, unless there are so many that the lock
  // would take longer than they do.
  List<Task> tasks = tasks_.take(std::min<size_t>(1 + tasks_.size() / (4 * size_), 32));
  const bool more = !tasks_.empty();
  lock.unlock();
  if (more) wanted_.notify_one();
  while (!tasks.empty()) tasks.pop().run();
  lock_briefly(lock);
}

void ThreadPool::serve() {
  const auto can_help = [this] { return !loops_.empty() && has_idle_cpu(); };
  std::unique_lock lock(mutex_);
  for (;;) {
    wanted_.wait(lock, [&] { return stopping_ || !tasks_.empty() || can_help(); });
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
