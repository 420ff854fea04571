// Single operations in a loop that fills the GPU.
#pragma once

namespace k1b::bench {

enum class Operation { kImadWide, kMultiply, kSquare, kInverse, kDoubling, kAddition };

struct Timing {
  double operations;
  double seconds;
  double rival_seconds = 0;  // Of what it is compared with, if anything.
};

// Throws if there is no GPU, or if its result differs from the host's for the same loop.
Timing time_operation(Operation operation);

}  // namespace k1b::bench
