// The library's threads, which take nothing from the program's thread that happens to start them.
#pragma once

#include <csignal>
#include <functional>
#include <thread>

#include "lib/base/cpus.h"
#include "lib/base/error.h"

namespace k1b {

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

// It blocks all signals but those of its own faults, and may run on any of `cpus`. So do the
// threads that it starts in turn. Throws K1B_ERROR_THREADS if the system refuses it.
std::jthread start_thread(const Cpus& cpus, std::function<void()> body);

// Runs `work` on such a thread, waits for it, and passes its error on.
void run_on_own_thread(const std::function<void()>& work);

}  // namespace k1b
