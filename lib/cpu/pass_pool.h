// The engines' working memory, which is too large for a caller's stack.
#pragma once

#include <atomic>
#include <memory>

#include "cpu/engine.h"

namespace k1b {

class PassPool {
 public:
  explicit PassPool(size_t size);

  // Gives the pass back when it ends.
  struct Return {
    std::atomic<bool>* in_use;  // For one of the pool's,
    void* memory;               // or for one that was allocated.
    void operator()(cpu::Pass* pass) const;
  };
  using Loan = std::unique_ptr<cpu::Pass, Return>;

  // Never waits, since those who hold the passes may have lost their CPUs for long. While all are
  // in use it allocates one more, and gives null if it cannot.
  Loan borrow();

 private:
  struct alignas(64) Flag {
    std::atomic<bool> in_use = false;
  };

  const size_t size_;
  const std::unique_ptr<cpu::Pass[]> passes_;  // Untouched until they are needed.
  const std::unique_ptr<Flag[]> flags_;
};

}  // namespace k1b
