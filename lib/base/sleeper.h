// A thread that waits to be woken once.
#pragma once

#include <semaphore.h>

#include "lib/base/spin.h"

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
  void sleep(Clock::duration spin) {
    if (!spin_until([this] { return sem_trywait(&woken_) == 0; }, spin)) sleep();
  }

  // The sleeper may be destroyed before this returns, which a semaphore allows.
  void wake() { sem_post(&woken_); }

 private:
  sem_t woken_{};
};

}  // namespace k1b
