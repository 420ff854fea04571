// How many rows the next chunk takes, and how they are run.
#pragma once

#include "lib/gpu/gpu.h"
#include "lib/gpu/layout.h"

namespace k1b {

// A track's requests that are not settled.
struct Demand {
  size_t requests = 0;
  size_t rows = 0;
  size_t waiting = 0;  // The rows that are in no chunk yet.
};

struct Portion {
  size_t rows;  // At most.
  Kernels kernels;
  size_t depth;       // The rows in flight with it, for each multiprocessor.
  bool is_soon_over;  // So that waiting for it should spin.
  bool goes_first;    // It needs a head start on the next chunk.
};

class Portioner {
 public:
  Portioner(Track track, const Layout& layout, uint32_t multiprocessors)
      : track_(track), unit_(layout.small.rows), multiprocessors_(multiprocessors) {}

  // Needs a waiting row.
  Portion next(const Demand& demand) const;

  // Whether a lone request of so many rows ends soon after its first chunk.
  bool is_middling(size_t rows) const;

 private:
  size_t depth_of(size_t rows) const { return (rows - 1) / multiprocessors_ + 1; }
  Kernels quick_kernels(size_t rows) const;
  bool is_overhang(const Demand& demand) const;

  Track track_;
  size_t unit_;  // Two of these are a wave: a block of throughput kernels on each multiprocessor.
  size_t multiprocessors_;
};

}  // namespace k1b
