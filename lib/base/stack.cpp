#include "lib/base/stack.h"

#include <pthread.h>
#include <unistd.h>

#include <cstdint>
#include <utility>

#include "lib/base/thread.h"
#include "lib/base/thread_data.h"

namespace k1b {
namespace {

constexpr uintptr_t kEnough = 26 << 10;

// Holds each thread's lowest address. Unlike thread-local data, it can be read with no memory.
pthread_key_t floor_key;
bool has_key = false;

[[gnu::constructor(101)]] void create_key() {
  has_key = pthread_key_create(&floor_key, nullptr) == 0;
}

// The main thread keeps no data on its stack, and asking about it would mean reading /proc. Any
// address that is far from it will do.
void* find_floor() {
  void* floor = &floor_key;
  pthread_attr_t attributes;
  if (gettid() != getpid()) {
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &floor, &size);
    pthread_attr_destroy(&attributes);
  }
  pthread_setspecific(floor_key, floor);
  return floor;
}

}  // namespace

// A fiber's stack is elsewhere, and all its own.
bool stack_is_short() noexcept {
  if (!has_key) return false;
  const void* floor = pthread_getspecific(floor_key);
  if (floor == nullptr) floor = find_floor();
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
             reinterpret_cast<uintptr_t>(floor) <
         kEnough;
}

// The thread stands in for this one, so it keeps its CPUs, its priority and its floating-point
// modes.
bool run_on_fresh_stack(void (*work)(void*), void* argument) noexcept {
  using Call = std::pair<void (*)(void*), void*>;
  const auto body = [](void* call) -> void* {
    has_thread_data();
    static_cast<Call*>(call)->first(static_cast<Call*>(call)->second);
    return nullptr;
  };
  Call call = {work, argument};
  pthread_t thread = {};
  if (const SignalsBlocked blocked; pthread_create(&thread, nullptr, body, &call) != 0)
    return false;
  pthread_join(thread, nullptr);
  return true;
}

}  // namespace k1b
