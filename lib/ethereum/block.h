// Where the transactions lie in a block's RLP.
#pragma once

#include <optional>

#include "math/ethereum/rlp.h"

namespace k1b::ethereum {

// The content of the list of transactions, or nothing if all that is around it is not of that form.
std::optional<Bytes> transactions_of(Bytes rlp, k1b_form form);

// Takes the first of them off `rest`, and unwraps it if it has a type. Gives nothing if that item
// can be no transaction.
std::optional<Bytes> take_transaction(Bytes& rest);

}  // namespace k1b::ethereum
