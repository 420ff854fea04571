#include "lib/base/thread.h"

#include <csignal>
#include <system_error>

#include "lib/base/thread_data.h"

namespace k1b {
namespace {

// A new thread has its parent's mask from its first instruction.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&all, own);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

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
