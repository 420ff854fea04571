#include "lib/cpu/pass_pool.h"

#include <sched.h>

namespace k1b {

PassPool::PassPool(size_t size)
    : size_(size),
      passes_(std::make_unique_for_overwrite<cpu::Pass[]>(size)),
      flags_(std::make_unique<Flag[]>(size)) {
  sem_init(&free_, 0, static_cast<unsigned>(size));
}

PassPool::Loan PassPool::borrow() {
  if (birthplace_.is_inherited()) {
    if (sem_trywait(&free_) != 0) return {nullptr, {this}};
  } else {
    while (sem_wait(&free_) != 0) {  // A signal's handler ran.
    }
  }
  // Each CPU starts at its own, which is likely to be in its cache.
  for (auto i = static_cast<size_t>(sched_getcpu());; ++i) {
    if (!flags_[i % size_].in_use.exchange(true)) return {&passes_[i % size_], {this}};
  }
}

void PassPool::Return::operator()(cpu::Pass* pass) const {
  pool->flags_[static_cast<size_t>(pass - pool->passes_.get())].in_use = false;
  sem_post(&pool->free_);
}

}  // namespace k1b
