// Which kernels run on a chunk, in which order and shape.
#pragma once

#include <array>
#include <cstddef>

#include "cuda/kernels/launch.h"

namespace k1b {

enum class Kernels {
  kPaired,      // Like the next, with the ladder on pairs of threads.
  kSpread,      // Several threads a row, and an inversion of its own.
  kThroughput,  // One thread a row, no square root, and shared inversions.
};

class Plan {
 public:
  // More than any plan adds to a ticket.
  static constexpr Ticket kTicketSpacing = 16;

  // For a chunk of `count` rows, when the GPU has `depth` rows to do for each multiprocessor.
  Plan(CheckSet checks, Kernels kernels, uint32_t count, size_t depth,
       bool has_transactions = false);

  // Builds the generator's table.
  explicit Plan(const GeneratorTable& table);

  const Launch* begin() const { return launches_.data(); }
  const Launch* end() const { return begin() + size_; }
  uint32_t group() const { return group_; }

  // What a row's ticket has become once every role of every step has handled its job.
  Ticket final_ticket(Ticket ticket) const;

 private:
  void add(Step step, uint32_t threads, uint32_t roles = 1, uint32_t block = kMaxBlock);

  std::array<Launch, 8> launches_{};
  uint32_t size_ = 0;
  uint32_t group_ = 1;
};

}  // namespace k1b
