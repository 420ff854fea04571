// A file as lines, and as blocks of lines that can be read apart, in bounded memory.
#pragma once

#include <istream>
#include <vector>

#include "programs/command/file_error.h"

namespace k1b::cli {

constexpr size_t kMaxLine = 1 << 20;

constexpr const char* kFormatsThatAreRead =
    "k1batch reads CSV with a header, one raw Ethereum transaction a line in hex, and Wycheproof's "
    "ECDSA JSON";

// The lines of some text, without their LF, CRLF or CR, or a byte-order mark before them: joined
// files have one each.
std::vector<std::string_view> split_lines(std::string_view text);

// Throws if line `number` is longer than the limit, which is whole MiB.
void check_length(std::string_view line, size_t number, size_t limit);

class Input {
 public:
  explicit Input(std::istream& stream);

  // The first character that is not white space, or 0 if none is near.
  char peek() const;

  // The start of the next line that is not blank, or nothing if none is near.
  std::string_view peek_line() const;

  // What has been read ahead: at the start, 64 KiB.
  std::string_view peek_text() const { return unread_; }

  // The next line, which lasts until the next call.
  bool next_line(std::string_view& line);

  // How many of those have been given.
  size_t line_count() const { return line_count_; }

  // About a megabyte of whole CSV records, or nothing at the end. The blank lines that end the file
  // are left out. If a record does not end within
  // `limit` bytes, the block has more than that of it, and is the last.
  void next_block(size_t limit, std::string& block);

  // How many of those blank lines there were.
  size_t last_empty_lines() const { return last_empty_lines_; }

  // All that is left. Fails if that is more than `limit` bytes.
  bool take_rest(size_t limit, std::string& rest);

 private:
  // Returns whether there was any.
  bool read_more(std::string& text, size_t size);

  std::istream& stream_;
  std::string unread_;  // Taken from the stream, and not yet given.
  std::string line_;
  size_t line_count_ = 0;
  size_t last_empty_lines_ = 0;
  bool overran_ = false;
};

}  // namespace k1b::cli
