// A thread that waits to be woken once.
#pragma once

#include <semaphore.h>

#include "lib/base/list.h"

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
    wake_all(followers_);
  }

  // Waking a thread takes the waker microseconds. So it wakes a few, and each of them a share of
  // the rest. A sleeper may be destroyed the moment that it is woken.
  static void wake_all(List<Sleeper> sleepers) {
    constexpr size_t kFanOut = 6;
    const size_t followers = (sleepers.size() - 1) / kFanOut;
    while (!sleepers.empty()) {
      Sleeper& leader = sleepers.pop();
      leader.followers_ = sleepers.take(followers);
      sem_post(&leader.woken_);
    }
  }

  Sleeper* next = nullptr;

 private:
  sem_t woken_{};
  List<Sleeper> followers_;
};

}  // namespace k1b
