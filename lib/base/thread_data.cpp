#include "lib/base/thread_data.h"

#include <pthread.h>

#include <cstdlib>
#include <exception>

namespace k1b {
namespace {

// Well above the thread-local data of this library and of the runtimes that it uses.
constexpr size_t kRoom = 32 << 10;

// A key marks the threads that have their data, since reading one allocates nothing.
pthread_key_t mark;
bool has_mark = false;

[[gnu::constructor(101)]] void create_mark() { has_mark = pthread_key_create(&mark, nullptr) == 0; }

thread_local volatile int own_data = 0;

}  // namespace

bool has_thread_data() noexcept {
  if (has_mark && pthread_getspecific(mark) != nullptr) return true;
  void* volatile room = std::malloc(kRoom);
  if (room == nullptr) return false;
  std::free(room);
  own_data = std::uncaught_exceptions();
  if (has_mark) pthread_setspecific(mark, &mark);
  return true;
}

}  // namespace k1b
