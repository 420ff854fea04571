// Single operations in a loop that fills the GPU.
//
// nvcc reads this, so it includes none of the host's libraries: nvcc 13.0 fails on GCC 12's
// containers.
#pragma once

namespace k1b::bench {

enum class Operation { kImadWide, kMultiply, kSquare, kInverse, kDoubling, kAddition };

struct Loop {
  double operations, seconds;
};

// Throws if there is no GPU, or if its result differs from the host's for the same loop.
Loop time_operation(Operation operation);

}  // namespace k1b::bench
