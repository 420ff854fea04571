// Lines to fields, by libcsv.
#pragma once

#include <csv.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace k1b::cli {

using Fields = std::span<const std::string_view>;

class CsvParser {
 public:
  enum class Outcome { kRecord, kInsideQuotes, kStrayQuote };

  explicit CsvParser(char delimiter);
  ~CsvParser() { csv_free(&parser_); }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;

  Outcome parse(std::string_view line);

  // Those of the record that the last line ended, unquoted and trimmed. They last until the next.
  Fields fields() const { return fields_; }

 private:
  csv_parser parser_{};
  bool ended_ = true;
  std::string text_;  // Of all the record's fields.
  std::vector<size_t> ends_;
  std::vector<std::string_view> fields_;
};

}  // namespace k1b::cli
