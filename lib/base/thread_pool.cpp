#include "lib/base/thread_pool.h"

#include <sched.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "lib/base/error.h"

namespace k1b {
namespace {

size_t usable_cpus() {
  cpu_set_t cpus;
  // This fails only where there are more CPUs than the set can hold.
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return K1B_MAX_THREADS;
  return static_cast<size_t>(CPU_COUNT(&cpus));
}

// Threads started in this scope never take a signal that was meant for the program.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&all, own);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

ThreadPool::ThreadPool(size_t threads) {
  if (threads == 0) threads = usable_cpus();
  const SignalsBlocked blocked;
  try {
    while (size() < threads) workers_.emplace_back([this] { serve(); });
  } catch (const std::system_error&) {
    stop();
    throw Error{K1B_ERROR_THREADS};
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wanted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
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
