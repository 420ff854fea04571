// One record of a CSV file, as a row of a sheet. A cell that will not convert is a FileError that
// names its line and column.
#pragma once

#include "programs/command/header.h"
#include "programs/command/sheet.h"

namespace k1b::cli {

class RecordReader {
 public:
  RecordReader(const Header& header, bool with_answers)
      : header_(header), with_answers_(with_answers) {}

  void read(Fields fields, size_t line, Sheet& sheet);

 private:
  void start_row(Sheet& sheet);
  std::string_view text(Column column) const;
  Value hex(Column column);
  Value hex(Column column, size_t size);
  uint64_t number(Column column) const;
  [[noreturn]] void refuse(Column column, const std::string& cause) const;

  const Header& header_;
  bool with_answers_;
  Fields fields_;
  size_t line_ = 0;
  Bytes decoded_;
};

}  // namespace k1b::cli
