// A CSV file's header, which tells its kind and where its columns are.
#pragma once

#include <map>

#include "programs/command/lines.h"
#include "programs/shared/row.h"

namespace k1b::cli {

struct Header {
  Check kind;
  char delimiter;
  std::vector<std::string> fields;                  // As written.
  std::map<std::string_view, size_t> columns = {};  // Those that are used, by their standard names.
};

// Reads lines up to and including the header. With answers, it must have their column.
Header find_header(Lines& lines, bool with_answers);

}  // namespace k1b::cli
