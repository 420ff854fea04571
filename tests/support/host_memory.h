// Replaces operator new, to run out of host memory on demand.
#pragma once

#include <cstdint>

namespace k1b::test {

// Makes this thread's allocation `index` from now throw. A negative index disarms it.
void fail_allocation(int64_t index);

// Whether that allocation is still to come.
bool allocation_failure_is_armed();

// Allocations in this scope belong to the stand-in, not to the library.
class UncountedAllocations {
 public:
  UncountedAllocations();
  ~UncountedAllocations();
  UncountedAllocations(const UncountedAllocations&) = delete;
  UncountedAllocations& operator=(const UncountedAllocations&) = delete;

 private:
  int64_t paused_;
};

}  // namespace k1b::test
