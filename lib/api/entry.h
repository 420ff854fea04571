// What every C entry point does around its work.
#pragma once

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "lib/base/error.h"
#include "lib/base/floating_point.h"
#include "lib/base/thread.h"

namespace k1b {

// The time that the program's thread spends in the library. It holds a pthread_cancel back until
// the call has returned: unwinding from the middle would leave other threads working on this one's
// stack.
class Visit {
 public:
  Visit() = default;

 private:
  CancellingHeld cancelling_;
  DefaultFloatingPoint floating_point_;
};

// For a call that may throw, and lets no exception out. Those that must work with no memory at all
// throw nothing, and need only a Visit.
template <class Work>
k1b_status enter(Work work) noexcept {
  const Visit visit;
  return has_thread_data() ? error_of(work).status : K1B_ERROR_HOST_MEMORY;
}

// The same for one that runs an engine or the driver.
template <class Work>
k1b_status enter_with_stack(Work work) noexcept {
  const Visit visit;
  k1b_status status = K1B_OK;
  with_enough_stack([&] { status = enter(work); });
  return status;
}

inline void require_all(std::initializer_list<const void*> pointers) {
  for (const void* each : pointers) require(each != nullptr, K1B_ERROR_NULL_POINTER);
}

// Writes a struct to a caller whose header may be older or newer than the library.
template <class Struct>
void write_sized(const Struct& value, void* destination, size_t size) {
  std::memset(destination, 0, size);
  std::memcpy(destination, &value, std::min(size, sizeof value));
}

template <class T>
T& deref(T* pointer) {
  require(pointer != nullptr, K1B_ERROR_NULL_POINTER);
  return *pointer;
}

}  // namespace k1b
