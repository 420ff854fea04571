// A thread that waits to be woken once.
#pragma once

#include <semaphore.h>

#include <chrono>
#include <thread>

namespace k1b {

class Sleeper {
 public:
  Sleeper() { sem_init(&woken_, 0, 0); }
  ~Sleeper() { sem_destroy(&woken_); }
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;

  void sleep() {
    while (sem_wait(&woken_) != 0) {  // A signal's handler ran.
    }
  }

  // Stays awake for `spin` first.
  void sleep(std::chrono::microseconds spin) {
    using Clock = std::chrono::steady_clock;
    for (const Clock::time_point end = Clock::now() + spin; Clock::now() < end;) {
      if (sem_trywait(&woken_) == 0) return;
      std::this_thread::yield();  // The thread that it waits for may need this CPU.
    }
    sleep();
  }

  // The sleeper may be destroyed before this returns, which a semaphore allows.
  void wake() { sem_post(&woken_); }

 private:
  sem_t woken_{};
};

}  // namespace k1b
