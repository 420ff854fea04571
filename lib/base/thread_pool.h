// Threads that help callers through their loops, and run tasks that nobody waits for.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "lib/base/list.h"
#include "lib/base/thread.h"
#include "lib/base/waiting_room.h"

namespace k1b {

class Task {
 public:
  // The pool does not touch the task after this starts.
  virtual void run() noexcept = 0;

  Task* next = nullptr;

 protected:
  ~Task() = default;
};

// How large the slices of a loop are. They shrink towards its end, so that the threads end
// together.
struct Grain {
  size_t least;
  size_t most = least;
  size_t step = 1;  // The other two are multiples of it.

  size_t slice(size_t left, size_t threads) const {
    const size_t share = threads == 1 ? left : left / (2 * threads);
    return std::clamp((share + step - 1) / step * step, least, most);
  }
};

class ThreadPool {
 public:
  ThreadPool() = default;
  ~ThreadPool() { stop(); }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  // Call it once. `threads` counts the caller. 0 means one for each CPU that the process may use,
  // or as many of those as can be started.
  void start(size_t threads);

  // Returns when the workers have ended. Needs there to be no loops and no tasks.
  void stop();

  size_t size() const { return size_; }

  // Calls work(first, last) on slices that cover [0, count), and returns when all are done. The
  // caller works too, so a busy pool never holds it up. `work` must not throw.
  template <class Work>
  void for_slices(size_t count, const Grain& grain, const Work& work) {
    Loop loop = {count, grain, false, &work, call<Work>};
    run(loop);
  }

  // The same for a loop of some microseconds a slice, where a thread that loses its CPU costs more
  // than one that is left asleep.
  template <class Work>
  void for_brief_slices(size_t count, size_t grain, const Work& work) {
    Loop loop = {count, {grain}, true, &work, call<Work>};
    run(loop);
  }

  // Comes before any task. A task has no caller, so this starts one more thread in its place, the
  // first time. Throws if the pool is left with none.
  void prepare_for_tasks();

  // Tasks that take microseconds, and that only the pool's own threads may run.
  void post(const List<Task>& tasks);

  // Tasks that take up to milliseconds, and that any thread may run. If one of these posts them,
  // the thread that runs it will take one next, and needs no waking.
  void post_long(const List<Task>& tasks, bool from_long_task);

  // Runs long tasks on this thread until there is none, or `enough` is set.
  void help(const std::atomic<bool>& enough);

 private:
  // Lives on its caller's stack, and is in the list while it has slices to give to others.
  struct Loop {
    size_t count;
    Grain grain;
    bool is_brief;
    const void* work;
    void (*call)(const void* work, size_t first, size_t last);
    size_t given = 0;
    size_t finished = 0;
    Loop* next = nullptr;
    Sleeper caller = {};  // Woken by whoever finishes the last slice.

    // Gives out the next slice, and returns its start.
    size_t take(size_t threads) {
      return std::exchange(given, std::min(given + grain.slice(count - given, threads), count));
    }
    size_t most_slices_left() const { return (count - given + grain.least - 1) / grain.least; }
  };

  template <class Work>
  static void call(const void* work, size_t first, size_t last) {
    (*static_cast<const Work*>(work))(first, last);
  }

  void run(Loop& loop);
  // These three take the lock locked, and leave it so.
  void run_slice(Loop& loop, std::unique_lock<std::mutex>& lock);
  size_t run_tasks(std::unique_lock<std::mutex>& lock);
  void run_long_task(std::unique_lock<std::mutex>& lock);
  bool has_tasks() const { return !tasks_.empty() || !long_tasks_.empty(); }
  size_t idle_cpus() const { return size_ - std::min<size_t>(callers_ + helpers_, size_); }
  void serve();

  std::atomic<size_t> size_ = 1;
  std::atomic<size_t> callers_ = 0;  // Working inside for_slices.
  std::atomic<size_t> waiters_ = 0;  // Callers that only wait for their helpers.
  std::mutex mutex_;
  WaitingRoom idle_;
  size_t helpers_ = 0;  // Threads inside a slice of another, or a long task.
  List<Loop> loops_;
  List<Task> tasks_;
  List<Task> long_tasks_;
  bool prepared_ = false;
  bool stopping_ = false;
  std::vector<Thread> workers_;
};

// ThreadPool::for_slices, or without a pool the same slices on this thread.
template <class Work>
void for_slices(ThreadPool* pool, size_t count, const Grain& grain, const Work& work) {
  if (pool != nullptr) return pool->for_slices(count, grain, work);
  for (size_t i = 0; i < count; i += grain.most) work(i, std::min(i + grain.most, count));
}

}  // namespace k1b
