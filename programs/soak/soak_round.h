// One batch of a soak: mixed rows in a random layout, compared with libsecp256k1.
#pragma once

#include "programs/generator/random.h"
#include "programs/shared/calls.h"

namespace k1b::tools {

struct Tally {
  size_t hot = 0;       // Random signatures recovered, plus the same verified.
  size_t sampled = 0;   // Those of them that were put to libsecp256k1.
  size_t ordinary = 0;  // Freshly signed rows and their corrupted copies: all distinct.
  size_t constructed = 0;
  size_t invalid = 0;
  std::vector<std::string> disagreements = {};
};

// A line that has all that is needed to repeat the row.
std::string disagreement(Check kind, const client::Row& row, k1b_high_s high_s, int expected,
                         int found);

// One row in `constructed_every` is constructed. With a null context it makes one-row calls.
// Throws if a call fails.
Tally soak_round(k1b_context* context, Check kind, size_t count, size_t constructed_every,
                 vectors::Random& random);

// Raw transactions, of which half are mutated. The reference parses them on the host.
Tally transaction_round(const k1batch::Context& context, const k1batch::Context& reference,
                        size_t count, vectors::Random& random);

}  // namespace k1b::tools
