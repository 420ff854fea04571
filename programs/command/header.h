// A CSV file's header, which tells its kind and where its columns are.
#pragma once

#include "programs/command/csv.h"
#include "programs/command/input.h"
#include "programs/shared/formats.h"

namespace k1b::cli {

using client::Column;

struct Header {
  const client::Format* format;
  char delimiter;
  std::vector<std::string> names;                               // In their standard spelling.
  std::array<size_t, client::kColumnNames.size()> places = {};  // Of the columns that are used.

  size_t place_of(Column column) const { return places.at(static_cast<size_t>(column)); }

  // Whether these fields are the header again, as where files were joined.
  bool is_repeated_by(Fields fields) const;

  // Whether a line that is not going to be judged may be a row all the same, whole or damaged.
  bool is_row_like(std::string_view line) const;

  // Whether a field has as many cells as a row's inputs, and their hex.
  bool could_hold_a_row(std::string_view field) const;
};

// Reads lines up to and including the header, if the file has one. With answers, it must have their
// column.
Header find_header(Input& input, bool with_answers);

}  // namespace k1b::cli
