// The CPU backend.
#pragma once

#include "lib/base/thread_pool.h"
#include "lib/request/call.h"

namespace k1b {

// Judges rows [first, last) on this thread.
void run_on_cpu(const Call& call, size_t first, size_t last);

void run_on_cpu(const Call& call, ThreadPool& pool);

// It aborts if its SHA-256 is wrong. So call it only once a known Schnorr answer has shown that it
// is right.
void run_libsecp256k1s_self_test();

}  // namespace k1b
