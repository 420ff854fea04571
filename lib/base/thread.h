// The library's threads, which take nothing from the program's thread that happens to start them.
#pragma once

#include <functional>
#include <thread>

#include "lib/base/error.h"
#include "lib/system/system.h"

namespace k1b {

// It is joined when it is destroyed. Apple's C++ library has had no std::jthread until lately.
class Thread {
 public:
  // It blocks all signals but those of its own faults, and may run on any of `cpus`. So do the
  // threads that it starts in turn. Throws K1B_ERROR_THREADS if the system refuses it.
  Thread(const Cpus& cpus, std::function<void()> body);

  Thread(Thread&&) = default;
  ~Thread() {
    if (thread_.joinable()) thread_.join();
  }

 private:
  std::thread thread_;
};

// Runs `work` on such a thread, waits for it, and passes its error on.
void run_on_own_thread(const std::function<void()>& work);

// Runs `work`, which throws nothing: here if there is stack enough, and otherwise on a thread that
// this one waits for.
template <class Work>
void with_enough_stack(Work work) noexcept {
  if (!ran_on_fresh_stack([](void* own) { (*static_cast<Work*>(own))(); }, &work)) work();
}

}  // namespace k1b
