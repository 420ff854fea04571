// The hashes that the checks use, independent of the library's.
#pragma once

#include "programs/shared/row.h"

namespace k1b::vectors {

using Hash = std::array<uint8_t, 32>;

// BIP-340's challenge hash.
Hash challenge(std::span<const uint8_t> r, std::span<const uint8_t> key,
               std::span<const uint8_t> message);

// A suffix of 0x01 gives Keccak-256, which OpenSSL 3.0 lacks. 0x06 gives
// SHA3-256, by which a test checks this function against OpenSSL.
Hash keccak(std::span<const uint8_t> message, uint8_t suffix = 0x01);

}  // namespace k1b::vectors
