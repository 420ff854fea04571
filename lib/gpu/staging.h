// The caller's rows into pinned memory.
#pragma once

#include "lib/request/call.h"

namespace k1b {

// Packs rows [first, last) at `pinned`, which is aligned to 64 bytes.
void stage_rows(const Columns& columns, size_t first, size_t last, Ticket ticket, uint8_t* pinned);

}  // namespace k1b
