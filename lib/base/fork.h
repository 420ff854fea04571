// CUDA does not survive fork().
#pragma once

#include <unistd.h>

#include <atomic>

#include "lib/base/error.h"

namespace k1b {

// Comes before any first use of CUDA. Throws in the child of a process that got this far, which
// must not reach the runtime's locks: another thread may have held them at the fork.
inline void claim_cuda() {
  static std::atomic<pid_t> owner = 0;
  pid_t first = 0;
  require(owner.compare_exchange_strong(first, getpid()) || first == getpid(), K1B_ERROR_FORKED);
}

}  // namespace k1b
