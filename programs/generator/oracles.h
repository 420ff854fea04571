// Two judges of a row that use none of the library's code.
#pragma once

#include <optional>

#include "k1batch.h"
#include "programs/shared/row.h"

namespace k1b::vectors {

using client::Answer;
using client::Row;

// The right answer, by definition.
Answer ask_libsecp256k1(Check kind, const Row& row, k1b_high_s high_s = K1B_HIGH_S_ACCEPT);

// OpenSSL's own verifier for ECDSA. For the rest, their standards over OpenSSL's arithmetic.
Answer ask_openssl(Check kind, const Row& row, k1b_high_s high_s = K1B_HIGH_S_ACCEPT);

// The answer of a recovery that gives this key.
Answer recovered(const std::array<uint8_t, 65>& key);

// libsecp256k1's reading of strict DER.
std::optional<std::array<uint8_t, 64>> from_der(std::span<const uint8_t> der);

// OpenSSL's strict DER for any r and s.
client::Bytes to_der(const std::array<uint8_t, 64>& signature);

}  // namespace k1b::vectors
