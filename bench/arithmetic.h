// Single operations in a loop that fills the GPU.
#pragma once

#include "bench/timing.h"

namespace k1b::bench {

enum class Operation { kImadWide, kMultiply, kSquare, kInverse, kDoubling, kAddition };

// Throws if there is no GPU, or if its result differs from the host's for the same loop.
Timing time_operation(Operation operation);

}  // namespace k1b::bench
