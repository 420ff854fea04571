// How many rows the next chunk takes, and how they are run.
#pragma once

#include "cuda/kernels/plan.h"
#include "lib/gpu/layout.h"
#include "lib/request/backlog.h"

namespace k1b {

struct Portion {
  size_t rows;  // At most.
  Kernels kernels;
  size_t depth;     // The rows in flight with it, for each multiprocessor.
  bool is_awaited;  // Noticing its end late would delay a caller, or leave the GPU idle.
};

// The card decides the shapes, and the memory only bounds them.
class Portioner {
 public:
  Portioner(Track track, uint32_t multiprocessors, const Slots& slots)
      : track_(track), multiprocessors_(multiprocessors), slots_(slots) {}

  // Needs a waiting row.
  Portion next(const Demand& demand) const;

 private:
  Track track_;
  size_t multiprocessors_;
  Slots slots_;
};

}  // namespace k1b
