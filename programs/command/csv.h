// Lines to fields, by libcsv.
#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

namespace k1b::cli {

class CsvParser {
 public:
  enum class Outcome { kRecord, kInsideQuotes, kStrayQuote };

  explicit CsvParser(char delimiter);
  ~CsvParser() { csv_free(&parser_); }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;

  // Appends the fields that end in this line, unquoted and trimmed.
  Outcome parse(std::string_view line, std::vector<std::string>& fields);

 private:
  csv_parser parser_{};
};

}  // namespace k1b::cli
