#include "lib/base/thread.h"

#include <system_error>

#include "lib/base/thread_data.h"

namespace k1b {

std::jthread start_thread(const Cpus& cpus, std::function<void()> body) try {
  const SignalsBlocked blocked;
  return std::jthread([cpus, run = std::move(body)] {
    has_thread_data();  // Now, while there is memory: its stack has just found some.
    cpus.adopt();
    pthread_setname_np(pthread_self(), "k1batch");
    run();
  });
} catch (const std::system_error&) {
  throw Error{K1B_ERROR_THREADS};
}

void run_on_own_thread(const std::function<void()>& work) {
  Error error;
  start_thread(Cpus::of_process(), [&] { error = error_of(work); }).join();
  error.throw_if_failed();
}

}  // namespace k1b
