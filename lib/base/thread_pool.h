// Threads that help callers through their loops, and run tasks that nobody waits for.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "lib/base/list.h"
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

  // Calls work(first, last) on slices of at most `grain` that cover [0, count), and returns when
  // all are done. The caller works too, so a busy pool never holds it up. `work` must not throw.
  template <class Work>
  void for_slices(size_t count, size_t grain, const Work& work) {
    Loop loop = {count, grain, &work, [](const void* erased, size_t first, size_t last) {
                   (*static_cast<const Work*>(erased))(first, last);
                 }};
    run(loop);
  }

  // Comes before any task. A task has no caller, so this starts one more thread in its place, the
  // first time. Throws if the pool is left with none.
  void prepare_for_tasks();

  void post(const List<Task>& tasks);

 private:
  // Lives on its caller's stack, and is in the list while it has slices to give to others.
  struct Loop {
    size_t count;
    size_t grain;
    const void* work;
    void (*call)(const void* work, size_t first, size_t last);
    size_t given = 0;
    size_t finished = 0;
    Loop* next = nullptr;
    Sleeper caller = {};  // Woken by whoever finishes the last slice.
  };

  void run(Loop& loop);
  // These two take the lock locked, and leave it so.
  void run_slice(Loop& loop, std::unique_lock<std::mutex>& lock);
  void run_tasks(std::unique_lock<std::mutex>& lock);
  size_t idle_cpus() const { return size_ - std::min<size_t>(callers_ + helpers_, size_); }
  void serve();

  std::atomic<size_t> size_ = 1;
  std::atomic<size_t> callers_ = 0;  // Working inside for_slices.
  std::atomic<size_t> waiters_ = 0;  // Callers that only wait for their helpers.
  std::mutex mutex_;
  WaitingRoom idle_;
  size_t helpers_ = 0;  // Workers inside a slice.
  List<Loop> loops_;
  List<Task> tasks_;
  bool prepared_ = false;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace k1b
