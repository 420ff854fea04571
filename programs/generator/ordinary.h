// Rows as signers make them, and as noise spoils them. Fast enough for millions.
#pragma once

#include "programs/generator/oracles.h"
#include "programs/generator/random.h"

namespace k1b::vectors {

// A valid row with a fresh key and a low s, signed by libsecp256k1. A recovery row also has the key
// that it recovers.
Row signed_row(Check kind, Random& random, uint32_t key_size = 33, size_t message_size = 32);

// A row of recovery like that, for this digest.
Row signed_digest(const std::array<uint8_t, 32>& digest, Random& random);

// The valid row with this tweak, whose internal key is G.
Row tweaked_generator(const Int& tweak);

// Flips one bit among those that the row's kind reads.
void corrupt(Check kind, Row& row, Random& random);

}  // namespace k1b::vectors
