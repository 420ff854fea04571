#include "lib/base/thread.h"

#include <system_error>

namespace k1b {

Thread::Thread(const Cpus& cpus, std::function<void()> body) try {
  const SignalsBlocked blocked;
  thread_ = std::thread([cpus, run = std::move(body)] {
    has_thread_data();  // Now, while there is memory: its stack has just found some.
    cpus.adopt();
    name_this_thread("k1batch");
    run();
  });
} catch (const std::system_error&) {
  throw Error{K1B_ERROR_THREADS};
}

void run_on_own_thread(const std::function<void()>& work) {
  Error error;
  {
    const Thread joined(Cpus::of_process(), [&] { error = error_of(work); });
  }
  error.throw_if_failed();
}

}  // namespace k1b
