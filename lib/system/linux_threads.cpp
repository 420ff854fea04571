// A thread's name, its thread-local data and its stack.
#ifdef __linux__

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <utility>

#include "lib/system/system.h"

namespace k1b {
namespace {

// Well above the thread-local data of this library and of the runtimes that it uses.
constexpr size_t kRoomForThreadData = 32 << 10;

constexpr uintptr_t kEnoughStack = 26 << 10;

// For each thread that has its data, the lowest address of its stack. Unlike thread-local data, a
// key can be read with no memory.
pthread_key_t floor_key;
bool has_key = false;

[[gnu::constructor(101)]] void create_key() {
  has_key = pthread_key_create(&floor_key, nullptr) == 0;
}

thread_local volatile int own_data = 0;

// The main thread keeps no data on its stack, and asking about it would mean reading /proc. Any
// address that is far from it will do.
void* find_floor() {
  void* floor = &floor_key;
  pthread_attr_t attributes;
  if (syscall(SYS_gettid) != getpid() && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    size_t size = 0;
    pthread_attr_getstack(&attributes, &floor, &size);
    pthread_attr_destroy(&attributes);
  }
  return floor;
}

// A fiber's stack is elsewhere, and all its own.
bool stack_is_short() {
  if (!has_key || !has_thread_data()) return false;
  const auto floor = reinterpret_cast<uintptr_t>(pthread_getspecific(floor_key));
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - floor < kEnoughStack;
}

}  // namespace

void name_this_thread(const char* name) { pthread_setname_np(pthread_self(), name); }

bool has_thread_data() noexcept {
  if (has_key && pthread_getspecific(floor_key) != nullptr) return true;
  void* volatile room = std::malloc(kRoomForThreadData);
  if (room == nullptr) return false;
  std::free(room);
  own_data = std::uncaught_exceptions();
  if (has_key) pthread_setspecific(floor_key, find_floor());
  return true;
}

// The thread stands in for this one, so it keeps its CPUs, its priority and its floating-point
// modes. It is no std::thread, which would allocate and throw.
bool ran_on_fresh_stack(void (*work)(void*), void* argument) noexcept {
  if (!stack_is_short()) return false;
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

#endif
