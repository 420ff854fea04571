// Why a row is malformed: invalid by its form, before any arithmetic. Each function returns null
// for a value that is well formed.
#pragma once

#include <compare>
#include <map>
#include <span>

#include "k1batch.h"
#include "programs/shared/formats.h"

namespace k1b::cli {

enum class Encoding { kDer, kDerLax, kCompact };

struct Flaw {
  const char* what;  // It follows the column's name.

  // Only for another common form of the same value, which a whole file may be in by mistake.
  const char* remedy = nullptr;
};

using Value = std::span<const uint8_t>;

const Flaw* flaw_of_key(Value key);
const Flaw* flaw_of_x_only_key(Value key, Check check);
const Flaw* flaw_of_recovery_id(uint64_t id);
const Flaw* flaw_of_parity(uint64_t parity);
const Flaw* flaw_of_transaction(Value transaction, k1b_reason reason);

// Also writes the 64 bytes, which never verify if there is a flaw.
const Flaw* read_signature(Value signature, Check check, Encoding encoding, uint8_t* signature64);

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
