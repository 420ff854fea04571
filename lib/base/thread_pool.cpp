#include "lib/base/thread_pool.h"

#include <algorithm>

#include "lib/base/thread.h"

namespace k1b {

void ThreadPool::start(size_t threads) {
  const cpu_set_t cpus = process_cpus();
  const size_t wanted = threads == 0 ? usable_cpu_count() : threads;
  workers_.reserve(wanted);
  const Error error = error_of([&] {
    while (size() < wanted) workers_.push_back(start_thread(cpus, [this] { serve(); }));
  });
  if (threads != 0 || error.status != K1B_ERROR_THREADS) error.throw_if_failed();
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wanted_.notify_all();
}

ThreadPool::Loop** ThreadPool::link_to(const Loop* loop) {
  Loop** link = &loops_;
  while (*link != loop) link = &(*link)->next;
  return link;
}

void ThreadPool::run(Loop& loop) {
  if (loop.count <= loop.grain) return loop.call(loop.work, 0, loop.count);
  std::unique_lock lock(mutex_);
  *link_to(nullptr) = &loop;
  while (loop.given < loop.count) run_slice(loop, lock);
  loop.done.wait(lock, [&] { return loop.finished == loop.count; });
}

void ThreadPool::run_slice(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t first = loop.given;
  const size_t last = first + std::min(loop.grain, loop.count - first);
  loop.given = last;
  // To the back of the list, so that a long loop does not keep the workers from a short one.
  *link_to(&loop) = loop.next;
  loop.next = nullptr;
  const size_t left = loop.count - last;
  if (left > 0) *link_to(nullptr) = &loop;
  lock.unlock();
  // Waking a thread takes microseconds, so each one that starts wakes two more.
  if (left > 0) wanted_.notify_one();
  if (left > loop.grain) wanted_.notify_one();
  loop.call(loop.work, first, last);
  lock.lock();
  loop.finished += last - first;
  if (loop.finished == loop.count) loop.done.notify_one();
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    wanted_.wait(lock, [this] { return stopping_ || loops_ != nullptr; });
    if (stopping_) return;
    run_slice(*loops_, lock);
  }
}

}  // namespace k1b
