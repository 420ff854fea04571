#include "lib/cpu/pass_pool.h"

#include <cstdlib>

#include "lib/system/system.h"

namespace k1b {

PassPool::PassPool(size_t size)
    : size_(size),
      passes_(std::make_unique_for_overwrite<cpu::Pass[]>(size)),
      flags_(std::make_unique<Flag[]>(size)) {}

PassPool::Loan PassPool::borrow() {
  // Each CPU starts at its own, which is likely to be in its cache.
  const size_t own = current_cpu();
  for (size_t tried = 0; tried < size_; ++tried) {
    const size_t i = (own + tried) % size_;
    std::atomic<bool>& in_use = flags_[i].in_use;
    if (!in_use && !in_use.exchange(true)) return {&passes_[i], {&in_use, nullptr}};
  }
  // Not by `new`, which throws inside even when it is told not to. Windows has no aligned_alloc.
  size_t room = sizeof(cpu::Pass) + alignof(cpu::Pass);
  void* const memory = std::malloc(room);
  if (memory == nullptr) return {};
  void* start = memory;
  std::align(alignof(cpu::Pass), sizeof(cpu::Pass), start, room);
  return {static_cast<cpu::Pass*>(start), {nullptr, memory}};
}

void PassPool::Return::operator()(cpu::Pass* /*pass*/) const {
  if (in_use == nullptr) return std::free(memory);
  in_use->store(false, std::memory_order_release);
}

}  // namespace k1b
