// One batch of a soak: mixed rows in a random layout, compared with libsecp256k1.
#pragma once

#include "programs/generator/random.h"
#include "programs/shared/context.h"

namespace k1b::tools {

struct Tally {
  size_t ordinary = 0;  // Freshly signed rows and their corrupted copies: all distinct.
  size_t constructed = 0;
  size_t invalid = 0;
  std::vector<std::string> disagreements = {};
};

// One row in `constructed_every` is constructed. Throws if the call fails.
Tally soak_round(k1b_context* context, Check kind, size_t count, size_t constructed_every,
                 vectors::Random& random);

}  // namespace k1b::tools
