#include "programs/command/lines.h"

#include <fmt/format.h>

#include <algorithm>

namespace k1b::cli {

FileError::FileError(size_t line, const std::string& cause)
    : std::runtime_error(fmt::format("line {}: {}", line, cause)) {}

std::string quoted(std::string_view text) {
  constexpr size_t kShown = 24;
  std::string shown;
  for (const char c : text.substr(0, kShown)) {
    shown += c >= ' ' && c <= '~' ? std::string(1, c)
                                  : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
  }
  return fmt::format("\"{}{}\"", shown, text.size() > kShown ? "..." : "");
}

Lines::Lines(std::istream& input) : input_(input) {
  read_more();
  if (buffer_.starts_with("\xef\xbb\xbf")) start_ = 3;
  if (buffer_.find('\0') < 4)
    throw FileError(1, "this is UTF-16 or binary data: save it as CSV in UTF-8");
}

bool Lines::read_more() {
  constexpr size_t kBlock = 1 << 16;
  buffer_.erase(0, start_);
  start_ = 0;
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kBlock);
  input_.read(&buffer_[kept], kBlock);
  if (input_.bad()) throw FileError(number_ + 1, "the file could not be read");
  buffer_.resize(kept + static_cast<size_t>(input_.gcount()));
  return buffer_.size() > kept;
}

bool Lines::next(std::string_view& line) {
  for (bool more = true;; more = read_more()) {
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    const auto length = static_cast<size_t>(
        std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; }) -
        rest.begin());
    if (length > kLimit) throw FileError(number_ + 1, "the line is longer than the limit of 1 MiB");
    // One byte past a CR must be in view, to tell it from a CRLF.
    if (more && length + 1 >= rest.size()) continue;
    if (rest.empty()) return false;
    line = rest.substr(0, length);
    start_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
    ++number_;
    return true;
  }
}

char Lines::peek() const {
  const size_t found = buffer_.find_first_not_of(" \t\r\n", start_);
  return found == std::string::npos ? '\0' : buffer_[found];
}

std::string Lines::rest(size_t limit) {
  while (read_more()) {
    if (buffer_.size() > limit) {
      throw FileError(
          fmt::format("the file is larger than the limit of {} MiB for JSON", limit >> 20));
    }
  }
  return std::move(buffer_);
}

}  // namespace k1b::cli
