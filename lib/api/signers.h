// The work of the blocking calls for Ethereum, whose arguments have been checked.
#pragma once

#include "lib/context/context.h"
#include "lib/ethereum/decoder.h"
#include "lib/ethereum/items.h"

namespace k1b {

struct Signers {
  ethereum::Items items;
  size_t count;
  ethereum::Rules rules;
  Outputs outputs;
  k1b_reason* reasons;  // May be null.
};

// If they return an error, the outputs and the reasons are zeroed.
Error find_senders(k1b_context& context, const Signers& call);
Error find_authorities(k1b_context& context, const Signers& call);

}  // namespace k1b
