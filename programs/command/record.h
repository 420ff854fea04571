// One record of a CSV file, as typed values. A cell that will not convert is a FileError that names
// its line and column.
#pragma once

#include "programs/command/header.h"

namespace k1b::cli {

class Record {
 public:
  Record(const Header& header, const std::vector<std::string>& fields, size_t line);

  client::Bytes hex(std::string_view column) const;

  // Hex of exactly this many bytes.
  client::Bytes hex(std::string_view column, size_t size) const;

  // A whole number. Any above 255 is 255.
  uint8_t small_number(std::string_view column) const;

  // The answer, as `verify` would print it.
  std::string answer() const;

  [[noreturn]] void refuse(std::string_view column, const std::string& cause) const;

 private:
  const std::string& text(std::string_view column) const;

  const Header& header_;
  const std::vector<std::string>& fields_;
  size_t line_;
};

}  // namespace k1b::cli
