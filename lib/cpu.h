// The CPU backend.
#pragma once

#include "lib/call.h"
#include "lib/thread_pool.h"

namespace k1b {

// Judges rows [first, last) on this thread.
void run_on_cpu(const Call& call, size_t first, size_t last);

void run_on_cpu(const Call& call, ThreadPool& pool);

}  // namespace k1b
