// Threads that sleep until there is work for them.
//
// A condition variable would not do. In glibc before 2.41, a notification can block until the
// threads of earlier ones have run, which takes an idle CPU tens of microseconds.
#pragma once

#include <bitset>

#include "lib/base/list.h"
#include "lib/base/spin.h"
#include "lib/system/sleeper.h"
#include "lib/system/system.h"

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

  bool empty() const { return waiters_.empty(); }

  // Releases the lock, and then wakes up to `count` threads.
  void wake(std::unique_lock<std::mutex>& lock, size_t count) {
    release(lock, waiters_.take(count));
  }

  // The same, but only threads that fell asleep on different CPUs, none of which is this one. With
  // no CPU idle a thread wakes where it slept. If it displaced one of the others, the scheduler
  // would then keep that one waiting for milliseconds.
  void wake_apart(std::unique_lock<std::mutex>& lock, size_t count) {
    std::bitset<kCpus> taken;
    taken.set(this_cpu());
    List<Waiter> woken;
    for (List<Waiter> rest = std::exchange(waiters_, {}); !rest.empty();) {
      Waiter& each = rest.pop();
      (woken.size() < count && !taken[each.cpu] ? woken : waiters_).push(each);
      taken.set(each.cpu);
    }
    release(lock, woken);
  }

  void wake_all(std::unique_lock<std::mutex>& lock) { wake(lock, waiters_.size()); }

 private:
  struct Waiter {
    Sleeper sleeper;
    size_t cpu = this_cpu();
    Waiter* next = nullptr;
  };

  static constexpr size_t kCpus = 256;  // Beyond so many, some are taken for the same.
  static size_t this_cpu() { return current_cpu() % kCpus; }

  static void release(std::unique_lock<std::mutex>& lock, List<Waiter> woken) {
    lock.unlock();
    while (!woken.empty()) woken.pop().sleeper.wake();
  }

  List<Waiter> waiters_;
};

}  // namespace k1b
