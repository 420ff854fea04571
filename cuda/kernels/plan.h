// Which kernels run on a chunk, in which order and shape.
#pragma once

#include <array>
#include <cstddef>

#include "cuda/kernels/launch.h"

namespace k1b {

enum class Pace {
  kSpread,  // For latency: several threads a row, and an inversion of its own.
  kBulk,    // For throughput: one thread a row, no square root, and shared inversions.
};

class Plan {
 public:
  static constexpr size_t kMaxSteps = 8;

  // For a chunk of `count` rows, from a call that has `depth` rows for each multiprocessor.
  Plan(Check check, Pace pace, uint32_t count, size_t depth);

  // Builds the generator's table.
  explicit Plan(const GeneratorTable& table);

  const Launch* begin() const { return launches_.data(); }
  const Launch* end() const { return begin() + size_; }
  uint32_t size() const { return size_; }
  uint32_t group() const { return group_; }

 private:
  void add(Step step, uint32_t threads, uint32_t roles = 1, uint32_t block = kMaxBlock);

  std::array<Launch, kMaxSteps> launches_{};
  uint32_t size_ = 0;
  uint32_t group_ = 1;
};

}  // namespace k1b
