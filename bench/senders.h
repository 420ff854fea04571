// Raw transactions to senders, on the mainnet file in the folder that K1BATCH_VECTORS names.
#pragma once

#include "programs/shared/calls.h"

namespace k1b::bench {

// The seconds of one call, whose answers are checked. The file repeats, up to a million rows.
double time_senders(const k1batch::Context& context, size_t first, size_t count);

}  // namespace k1b::bench
