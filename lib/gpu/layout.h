// How a memory budget is divided between the generator's table and the slots.
#pragma once

#include <cstddef>

#include "cuda/kernels/launch.h"

namespace k1b {

// A track's slots. Each has the buffers for one chunk in flight, whose sizes are multiples of 256.
struct Slots {
  size_t count;
  size_t rows;

  size_t input_bytes() const;
  size_t result_bytes() const;
  size_t job_bytes() const { return rows * sizeof(Job); }

  // Of them all.
  size_t pinned_bytes() const { return count * (input_bytes() + result_bytes()); }
  size_t device_bytes() const { return count * (input_bytes() + job_bytes()); }
};

// Small calls have slots of their own, so that they never queue behind a large call.
struct Layout {
  // Needs a budget of at least K1B_MIN_DEVICE_MEMORY.
  Layout(size_t budget, uint32_t multiprocessors);

  size_t table_bytes() const;
  size_t pinned_bytes() const;
  size_t device_bytes() const;

  uint32_t table_bits;
  Slots small;
  Slots large;
};

}  // namespace k1b
