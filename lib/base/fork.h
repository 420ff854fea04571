// Neither threads nor CUDA survive fork().
#pragma once

#include <atomic>

#include "lib/base/error.h"
#include "lib/system/system.h"

namespace k1b {

// Remembers the process that made it.
class Birthplace {
 public:
  // Whether this is a forked child of that process. There the threads of whatever holds this are
  // gone, and its locks may be held for good.
  bool is_inherited() const { return fork_depth() != depth_; }

 private:
  uint32_t depth_ = fork_depth();
};

// Comes before any first use of CUDA. Throws in the child of a process that got this far, which
// must not reach the runtime's locks: another thread may have held them at the fork.
inline void claim_cuda() {
  constexpr uint32_t kNobody = UINT32_MAX;
  static constinit std::atomic<uint32_t> owner = kNobody;
  uint32_t first = kNobody;
  require(owner.compare_exchange_strong(first, fork_depth()) || first == fork_depth(),
          K1B_ERROR_FORKED);
}

}  // namespace k1b
