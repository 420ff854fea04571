// A chunk's rows into pinned memory.
#pragma once

#include "lib/request/manifest.h"

namespace k1b {

// Writes manifest.input_bytes() at `pinned`. The pool helps if there is enough to do.
void stage_rows(Manifest& manifest, Ticket ticket, uint8_t* pinned, ThreadPool& pool);

}  // namespace k1b
