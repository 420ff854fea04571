// The host twin of a kernel.
#pragma once

#include "cuda/kernels/launch.h"

namespace k1b::test {

void run_on_host(const Launch& launch, const Chunk& chunk);

}  // namespace k1b::test
