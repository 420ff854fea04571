// What every C entry point does around its work.
#pragma once

#include <pthread.h>

#include "lib/base/error.h"

namespace k1b {

// Lets no exception out, and holds a pthread_cancel back until the call has returned: unwinding
// from the middle would leave other threads working on this one's stack.
template <class Work>
k1b_status enter(Work work) noexcept {
  int before = PTHREAD_CANCEL_ENABLE;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
  const Error error = error_of(work);
  pthread_setcancelstate(before, nullptr);
  return error.status;
}

template <class T>
T& deref(T* pointer) {
  require(pointer != nullptr, K1B_ERROR_NULL_POINTER);
  return *pointer;
}

}  // namespace k1b
