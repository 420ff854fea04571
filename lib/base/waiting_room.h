// Threads that sleep until there is work for them.
//
// A condition variable would not do. In glibc before 2.41, a notification can block until the
// threads of earlier ones have run, which takes an idle CPU tens of microseconds.
#pragma once

#include "lib/base/list.h"
#include "lib/base/sleeper.h"
#include "lib/base/spin.h"

namespace k1b {

// Every call needs the same mutex to be locked.
class WaitingRoom {
 public:
  template <class Condition>
  void wait(std::unique_lock<std::mutex>& lock, Condition is_wanted) {
    while (!is_wanted()) {
      Waiter waiter;
      waiters_.push_front(waiter);  // The last to sleep is the quickest to wake.
      lock.unlock();
      waiter.sleeper.sleep();
      lock_briefly(lock);
    }
  }

  // Releases the lock, and then wakes up to `count` threads.
  void wake(std::unique_lock<std::mutex>& lock, size_t count) {
    List<Waiter> woken = waiters_.take(count);
    lock.unlock();
    while (!woken.empty()) woken.pop().sleeper.wake();
  }

  void wake_all(std::unique_lock<std::mutex>& lock) { wake(lock, waiters_.size()); }

 private:
  struct Waiter {
    Sleeper sleeper;
    Waiter* next = nullptr;
  };

  List<Waiter> waiters_;
};

}  // namespace k1b
