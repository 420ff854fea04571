#include "lib/base/fork.h"

#include <pthread.h>

#include <atomic>

#include "lib/base/error.h"

namespace k1b {
namespace {

constexpr uint32_t kNobody = UINT32_MAX;

std::atomic<uint32_t> depth = 0;
std::atomic<uint32_t> cuda_owner = kNobody;

// At load time, so that it also counts a fork that comes before the first call.
[[gnu::constructor(101)]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++depth; });
}

}  // namespace

uint32_t fork_depth() { return depth.load(std::memory_order_relaxed); }

void claim_cuda() {
  uint32_t first = kNobody;
  require(cuda_owner.compare_exchange_strong(first, fork_depth()) || first == fork_depth(),
          K1B_ERROR_FORKED);
}

}  // namespace k1b
