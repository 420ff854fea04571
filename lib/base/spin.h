// Waits that are too short to sleep through.
#pragma once

#include <mutex>

namespace k1b {

// Lets the core's other thread run for some tens of nanoseconds.
inline void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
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
