// The vector engines' working memory, which is too large for a caller's stack.
#pragma once

#include <semaphore.h>

#include <atomic>
#include <memory>

#include "cpu/engine.h"
#include "lib/base/fork.h"

namespace k1b {

class PassPool {
 public:
  explicit PassPool(size_t size);
  ~PassPool() { sem_destroy(&free_); }
  PassPool(const PassPool&) = delete;
  PassPool& operator=(const PassPool&) = delete;

  // Gives the pass back when it ends.
  struct Return {
    PassPool* pool;
    void operator()(cpu::Pass* pass) const;
  };
  using Loan = std::unique_ptr<cpu::Pass, Return>;

  // Waits while all are in use. In a forked child their users may be gone, so there it gives null.
  Loan borrow();

 private:
  struct alignas(64) Flag {
    std::atomic<bool> in_use = false;
  };

  const Birthplace birthplace_{};
  const size_t size_;
  const std::unique_ptr<cpu::Pass[]> passes_;  // Untouched until they are needed.
  const std::unique_ptr<Flag[]> flags_;
  sem_t free_{};
};

}  // namespace k1b
