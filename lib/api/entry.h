// What every C entry point does around its work.
#pragma once

#include <pthread.h>

#include "lib/base/error.h"
#include "lib/base/thread_data.h"

namespace k1b {

// Holds a pthread_cancel back until the call has returned: unwinding from the middle would leave
// other threads working on this one's stack.
class Uncancellable {
 public:
  Uncancellable() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  ~Uncancellable() { pthread_setcancelstate(before_, nullptr); }
  Uncancellable(const Uncancellable&) = delete;
  Uncancellable& operator=(const Uncancellable&) = delete;

 private:
  int before_ = PTHREAD_CANCEL_ENABLE;
};

// For a call that may throw, and lets no exception out. Those that must work with no memory at all
// throw nothing, and need only be uncancellable.
template <class Work>
k1b_status enter(Work work) noexcept {
  const Uncancellable held;
  return has_thread_data() ? error_of(work).status : K1B_ERROR_HOST_MEMORY;
}

template <class T>
T& deref(T* pointer) {
  require(pointer != nullptr, K1B_ERROR_NULL_POINTER);
  return *pointer;
}

}  // namespace k1b
