// The CPU backend.
#pragma once

#include "lib/request/request.h"

namespace k1b {

// On this thread alone.
void run_on_cpu(const Work& work);

void run_on_cpu(const Work& work, ThreadPool& pool);

}  // namespace k1b
