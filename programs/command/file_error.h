// A fault in an input file.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace k1b::cli {

// Whoever catches it adds the file's name, and the lines before the block that it was found in.
class FileError : public std::runtime_error {
 public:
  explicit FileError(const std::string& cause) : std::runtime_error(cause) {}

  // `cause` follows the line's number, and starts with its own punctuation if it names a column.
  FileError(size_t line, const std::string& cause) : std::runtime_error(cause), line_(line) {}

  std::string describe(size_t lines_before = 0) const;

 private:
  size_t line_ = 0;
};

// A user's text for a message: in quotes, cut short, and printable.
std::string quoted(std::string_view text);

}  // namespace k1b::cli
