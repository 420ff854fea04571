// Neither threads nor CUDA survive fork().
#pragma once

#include <cstdint>

namespace k1b {

// How many forks lie between this process and the one that loaded the library. It is cheap enough
// to ask for each row, which getpid() is not.
uint32_t fork_depth();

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
void claim_cuda();

}  // namespace k1b
