// The kinds of CSV file, and their columns.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/checks/check.h"

namespace k1b::client {

enum class Column {
  kPubkey,
  kDigest,
  kSignature,
  kRecoveryId,
  kMessage,
  kInternalKey,
  kTweak,
  kOutputKey,
  kParity,
  kTransaction,
  kValid,
  kAddress,
};

inline constexpr std::array<std::string_view, 12> kColumnNames = {
    "pubkey", "digest",     "signature", "recovery_id", "message", "internal_key",
    "tweak",  "output_key", "parity",    "transaction", "valid",   "address"};

constexpr std::string_view name_of(Column column) {
  return kColumnNames.at(static_cast<size_t>(column));
}

struct Format {
  std::string_view name;
  std::optional<Check> check;  // None for raw transactions.
  std::vector<Column> inputs;
  Column answer;

  // The inputs' names, between commas.
  std::string header() const;
};

// Those of the checks come first, in their order.
const std::vector<Format>& formats();

inline const Format& format_of(Check check) { return formats().at(static_cast<size_t>(check)); }

}  // namespace k1b::client
