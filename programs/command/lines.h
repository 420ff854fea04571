// A file as lines, in bounded memory.
#pragma once

#include <istream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace k1b::cli {

// A fault in an input file. Its text starts with the place, and whoever catches it adds the name.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  FileError(size_t line, const std::string& cause);
};

// A user's text for a message: in quotes, cut short, and with nothing that a terminal would obey.
std::string quoted(std::string_view text);

class Lines {
 public:
  static constexpr size_t kLimit = 1 << 20;

  // Skips a UTF-8 byte-order mark.
  explicit Lines(std::istream& input);

  // The next line, without its LF, CRLF or CR. It lasts until the next call.
  bool next(std::string_view& line);

  // Of the last line given, from 1.
  size_t number() const { return number_; }

  // The first character to come that is not white space, or 0 if none is near.
  char peek() const;

  // All that is left, which must be at most `limit` bytes.
  std::string rest(size_t limit);

 private:
  bool read_more();

  std::istream& input_;
  std::string buffer_;
  size_t start_ = 0;
  size_t number_ = 0;
};

}  // namespace k1b::cli
