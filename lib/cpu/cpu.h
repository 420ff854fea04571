// The CPU backend: a vector engine where there is one, and libsecp256k1 for all that it leaves.
#pragma once

#include <optional>

#include "lib/cpu/pass_pool.h"
#include "lib/request/request.h"

namespace k1b {

class Cpu {
 public:
  // Takes the fastest engine up to `most` that this CPU has. `threads` may work at once.
  Cpu(k1b_engine most, size_t threads);

  k1b_engine engine() const { return engine_; }

  // From now on libsecp256k1 does all the work.
  void give_up_engine() { engine_ = K1B_ENGINE_LIBSECP256K1; }

  // The rows that the lanes left to libsecp256k1.
  struct Leftovers {
    size_t rare = 0;
    size_t damaged = 0;
  };

  // On this thread alone, or with the pool's help.
  Leftovers run(const Work& work, ThreadPool* pool = nullptr);

 private:
  Leftovers run_pass(const Work& work, size_t first, size_t count);

  std::atomic<k1b_engine> engine_ = K1B_ENGINE_LIBSECP256K1;
  const simd::Engine* lanes_ = nullptr;
  std::unique_ptr<simd::Table> table_;
  std::optional<PassPool> passes_;
};

// libsecp256k1 alone, on this thread.
void run_on_libsecp256k1(const Work& work, size_t first, size_t last);

}  // namespace k1b
