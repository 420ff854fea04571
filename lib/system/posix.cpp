// Signals, cancelling and fork().
#ifndef _WIN32

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

#include "lib/system/system.h"

namespace k1b {
namespace {

std::atomic<uint32_t> forks = 0;

// At load time, so that it also counts a fork that comes before the first call.
[[gnu::constructor(101)]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++forks; });
}

}  // namespace

SignalsBlocked::SignalsBlocked() {
  static_assert(sizeof before_ >= sizeof(sigset_t));
  sigset_t all;
  sigfillset(&all);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&all, own);
  pthread_sigmask(SIG_BLOCK, &all, reinterpret_cast<sigset_t*>(before_.data()));
}

SignalsBlocked::~SignalsBlocked() {
  pthread_sigmask(SIG_SETMASK, reinterpret_cast<sigset_t*>(before_.data()), nullptr);
}

CancellingHeld::CancellingHeld() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }

CancellingHeld::~CancellingHeld() { pthread_setcancelstate(before_, &before_); }

uint32_t fork_depth() { return forks.load(std::memory_order_relaxed); }

}  // namespace k1b

#endif
