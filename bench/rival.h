// libsecp256k1 with nothing around it, as a node calls it.
#pragma once

#include "bench/workload.h"

namespace k1b::bench {

// The seconds that it takes for these rows, whose answers are checked. It parses each row, and
// hashes a recovered key with this library's Keccak.
double time_libsecp256k1(const Workload& workload, size_t first, size_t count);

}  // namespace k1b::bench
