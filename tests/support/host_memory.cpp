#include "tests/support/host_memory.h"

#include <cstdlib>
#include <new>
#include <utility>

namespace k1b::test {
namespace {

thread_local int64_t countdown = -1;

}  // namespace

void fail_allocation(int64_t index) { countdown = index; }
bool allocation_failure_is_armed() { return countdown >= 0; }

UncountedAllocations::UncountedAllocations() : paused_(std::exchange(countdown, -1)) {}
UncountedAllocations::~UncountedAllocations() { countdown = paused_; }

}  // namespace k1b::test

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  using k1b::test::countdown;
  return countdown >= 0 && countdown-- == 0 ? nullptr : std::malloc(size == 0 ? 1 : size);
}

void* operator new(size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
