// The malformed rows of a file, by their causes.
#pragma once

#include <compare>
#include <map>

#include "bindings/forms/forms.h"
#include "programs/shared/formats.h"

namespace k1b::cli {

using forms::Encoding;
using forms::Flaw;
using forms::Value;

// The malformed rows of some file, by the first flaw of each.
struct Cause {
  client::Column column;
  const Flaw* flaw;

  auto operator<=>(const Cause&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Sightings {
  size_t count = 0;
  size_t unexpected = 0;  // Of those, the rows that the file does not itself call invalid.
  size_t first = 0;       // The number of its line or test.
};

using FlawTally = std::map<Cause, Sightings>;

}  // namespace k1b::cli
