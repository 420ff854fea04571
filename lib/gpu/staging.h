// A chunk's rows into pinned memory, and its results out.
#pragma once

#include "lib/gpu/manifest.h"

namespace k1b {

// Writes manifest.input_bytes() at `pinned`. The pool helps if there is enough to do.
void stage_rows(const Manifest& manifest, Ticket ticket, uint8_t* pinned, ThreadPool& pool,
                size_t max_threads);

// Gives each request its results, and counts their detours. Throws at the first that is not a
// verdict with this ticket.
void deliver_results(Manifest& manifest, Ticket ticket, const uint8_t* pinned);

}  // namespace k1b
