// A thread that waits to be woken once.
#pragma once

#ifdef __linux__
#include <semaphore.h>
#else
#include <atomic>
#include <condition_variable>
#endif

#include "lib/base/spin.h"

namespace k1b {

class Sleeper {
 public:
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;

  // Both may be destroyed before their wake() has returned, which a std::binary_semaphore may not.
#ifdef __linux__
  Sleeper() { sem_init(&woken_, 0, 0); }
  ~Sleeper() { sem_destroy(&woken_); }

  void wake() { sem_post(&woken_); }

  void sleep() {
    while (sem_wait(&woken_) != 0) {  // A signal's handler ran.
    }
  }

  // Stays awake for `spin` first.
  void sleep(Clock::duration spin) {
    if (!spin_until([this] { return sem_trywait(&woken_) == 0; }, spin)) sleep();
  }

 private:
  sem_t woken_{};
#else
  Sleeper() = default;

  void wake() {
    const std::lock_guard lock(mutex_);
    is_woken_ = true;
    woken_.notify_one();
  }

  void sleep() {
    std::unique_lock lock = lock_briefly(mutex_);
    woken_.wait(lock, [this] { return is_woken_.exchange(false); });
  }

  void sleep(Clock::duration spin) {
    spin_until([this] { return is_woken_.load(); }, spin);
    sleep();
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  std::atomic<bool> is_woken_ = false;
#endif
};

}  // namespace k1b
