// Waits that are too short to sleep through. None of them yields: beside a busy thread, sched_yield
// gives the CPU away for milliseconds.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>

namespace k1b {

using Clock = std::chrono::steady_clock;

// Lets the core's other thread run for some tens of nanoseconds.
inline void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// Keeps the CPU until the condition holds, or for `limit`. Returns whether it held.
template <class Condition>
bool spin_until(Condition holds, Clock::duration limit) {
  for (const Clock::time_point end = Clock::now() + limit; !holds(); relax()) {
    if (Clock::now() >= end) return false;
  }
  return true;
}

// The same, and from then on it sleeps between its looks.
template <class Condition>
void poll_until(Condition holds, Clock::duration spin) {
  if (spin_until(holds, spin)) return;
  do {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  } while (!holds());
}

// For a mutex that many threads hold briefly. Sleeping and being woken takes far longer.
inline void lock_briefly(std::unique_lock<std::mutex>& lock) {
  for (int tries = 0; tries < 40; ++tries) {
    if (lock.try_lock()) return;
    for (int i = 0; i <= tries / 4; ++i) relax();
  }
  lock.lock();
}

inline std::unique_lock<std::mutex> lock_briefly(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::defer_lock);
  lock_briefly(lock);
  return lock;
}

}  // namespace k1b
