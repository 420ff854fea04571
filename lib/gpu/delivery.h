// A chunk's results out of pinned memory.
#pragma once

#include "cuda/kernels/results.h"
#include "lib/request/manifest.h"

namespace k1b {

inline ResultFormat format_of(const Manifest& manifest) {
  return {manifest.wants_keys, manifest.wants_addresses};
}

// Gives each request its results, and counts their detours. The pool helps if there is enough to
// do. Throws if one is not a verdict with this ticket. No such row is ever marked valid.
void deliver_results(Manifest& manifest, Ticket ticket, const uint8_t* pinned, ThreadPool& pool);

}  // namespace k1b
