// A file of rows, whatever its format.
#pragma once

#include <memory>
#include <optional>

#include "k1batch.h"
#include "programs/command/lines.h"
#include "programs/shared/row.h"

namespace k1b::cli {

enum class Encoding { kDer, kDerLax, kCompact };

struct ReadOptions {
  Encoding encoding = Encoding::kDer;
  k1b_high_s high_s = K1B_HIGH_S_ACCEPT;
  bool with_answers = false;
};

// Where a row came from, and what the file says of it.
struct Origin {
  size_t number;                           // Of the line or test.
  std::optional<std::string> answer = {};  // As `verify` would print it.
};

struct Rows {
  Check kind = {};
  k1b_high_s high_s = {};
  const char* unit = "line";
  std::vector<client::Row> rows = {};
  std::vector<Origin> origins = {};
};

class Source {
 public:
  virtual ~Source() = default;

  // The next rows, of a bounded size. None means the end. Throws FileError.
  virtual Rows read() = 0;
};

// Tells CSV from Wycheproof's JSON by the content.
std::unique_ptr<Source> open_source(Lines& lines, const ReadOptions& options);

std::unique_ptr<Source> open_table(Lines& lines, const ReadOptions& options);
std::unique_ptr<Source> open_wycheproof(Lines& lines);

// 1 or 0, or for a valid recovery the address.
std::string as_text(Check kind, const client::Answer& answer);

// A key of any length. Only those of 33 and 65 bytes can be valid.
void set_key(client::Row& row, const client::Bytes& key);

// Returns whether the signature is in that encoding. If not, the row is invalid.
bool set_signature(client::Row& row, const client::Bytes& signature, Encoding encoding);

}  // namespace k1b::cli
