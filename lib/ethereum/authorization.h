// The authorizations of EIP-7702.
#pragma once

#include <optional>

#include "math/ethereum/signed.h"

namespace k1b::ethereum {

// A transaction's authorizations, end to end, or nothing if it does not decode.
std::optional<Bytes> authorizations_of(Bytes transaction);

// Takes the first of them off `rest`, whole. Needs there to be one.
Bytes take_authorization(Bytes& rest);

// Fills in a fresh `result`, or says why the authorization has no authority.
k1b_reason parse_authorization(Bytes bytes, uint64_t chain_id, Signed& result);

}  // namespace k1b::ethereum
