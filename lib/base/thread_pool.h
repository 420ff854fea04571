// Threads that help callers through their loops.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace k1b {

class ThreadPool {
 public:
  ThreadPool() = default;
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  // Call it once. `threads` counts the caller. 0 means one for each CPU that the process may use,
  // or as many of those as can be started.
  void start(size_t threads);

  size_t size() const { return workers_.size() + 1; }

  // Calls work(first, last) on slices of at most `grain` that cover [0, count), and returns when
  // all are done. The caller works too, so a busy pool never holds it up. `work` must not throw.
  template <class Work>
  void for_slices(size_t count, size_t grain, const Work& work) {
    Loop loop = {count, grain, &work, [](const void* erased, size_t first, size_t last) {
                   (*static_cast<const Work*>(erased))(first, last);
                 }};
    run(loop);
  }

 private:
  // Lives on its caller's stack, and is in the list for as long as it has slices to give.
  struct Loop {
    size_t count;
    size_t grain;
    const void* work;
    void (*call)(const void* work, size_t first, size_t last);
    size_t given = 0;
    size_t finished = 0;
    Loop* next = nullptr;
    std::condition_variable done = {};
  };

  void run(Loop& loop);
  void run_slice(Loop& loop, std::unique_lock<std::mutex>& lock);
  Loop** link_to(const Loop* loop);
  void serve();

  std::mutex mutex_;
  std::condition_variable wanted_;
  Loop* loops_ = nullptr;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace k1b
