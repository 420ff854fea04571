#include "programs/command/input.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace k1b::cli {
namespace {

constexpr size_t kBlockSize = 1 << 20;
constexpr size_t kSmallRead = 1 << 16;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

constexpr const char* kBlank = " \t\r\n";

// Python's csv module writes CR CR LF on Windows, unless it is told not to.
size_t size_of_line_end(std::string_view text) {
  if (text.starts_with("\r\r\n")) return 3;
  return text.starts_with("\r\n") ? 2 : 1;
}

// Just past the last line that surely ends a record and has text after it, or 0. Every quotation
// mark of sound CSV opens or closes a quotation, so an even number of them come before that place.
// Where a stray one spoils the count, the block that holds it is refused before any that follows.
size_t end_of_last_record(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(kBlank) + 1);
  auto quotes =
      std::count(text.begin() + static_cast<ptrdiff_t>(std::min(text.find('"'), text.size())),
                 text.end(), '"');
  for (size_t end = text.size(); end > 0; --end) {
    const char last = text[end - 1];
    if (last == '"') --quotes;
    if (quotes % 2 == 0 && (last == '\n' || last == '\r')) return end;
  }
  return 0;
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  size_t feed = text.find('\n');
  size_t carriage_return = text.find('\r');
  for (size_t start = 0; start < text.size();) {
    if (feed < start) feed = text.find('\n', start);
    if (carriage_return < start) carriage_return = text.find('\r', start);
    const size_t end = std::min({feed, carriage_return, text.size()});
    std::string_view& line = lines.emplace_back(text.substr(start, end - start));
    while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    start = end + size_of_line_end(text.substr(end));
  }
  return lines;
}

void check_length(std::string_view line, size_t number, size_t limit) {
  if (line.size() <= limit) return;
  throw FileError(number, fmt::format("the line is longer than the limit of {} MiB", limit >> 20));
}

Input::Input(std::istream& stream) : stream_(stream) {
  read_more(unread_, kSmallRead);
  if (unread_.starts_with(kByteOrderMark)) unread_.erase(0, kByteOrderMark.size());
  if (unread_.find('\0') < 4) {
    throw FileError(1, fmt::format("this is UTF-16 or binary data: save it as text in UTF-8. {}",
                                   kFormatsThatAreRead));
  }
}

bool Input::read_more(std::string& text, size_t size) {
  const size_t kept = text.size();
  text.resize(kept + size);
  stream_.read(&text[kept], static_cast<std::streamsize>(size));
  if (stream_.bad()) throw FileError("the file could not be read");
  text.resize(kept + static_cast<size_t>(stream_.gcount()));
  return text.size() > kept;
}

char Input::peek() const {
  const size_t found = unread_.find_first_not_of(kBlank);
  return found == std::string::npos ? '\0' : unread_[found];
}

std::string_view Input::peek_line() const {
  std::string_view rest = unread_;
  rest.remove_prefix(std::min(rest.find_first_not_of(kBlank), rest.size()));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

bool Input::next_line(std::string_view& line) {
  size_t end = 0;
  do {
    end = std::min(unread_.find_first_of("\r\n", end), unread_.size());
    check_length({unread_.data(), end}, line_count_ + 1, kMaxLine);
  } while (end + kSmallRead / 2 >= unread_.size() && read_more(unread_, kSmallRead));
  if (unread_.empty()) return false;
  line_ = unread_.substr(0, end + size_of_line_end(std::string_view(unread_).substr(end)));
  unread_.erase(0, line_.size());
  line = split_lines(line_).front();
  ++line_count_;
  return true;
}

void Input::next_block(size_t limit, std::string& block) {
  block.assign(unread_);
  unread_.clear();
  while (!overran_ && read_more(block, std::max(kBlockSize, block.size())) && !stream_.eof()) {
    if (const size_t end = end_of_last_record(block); end > 0) {
      unread_.assign(block, end);
      return block.resize(end);
    }
    overran_ = block.size() > limit + kSmallRead;
    if (overran_ && block.size() - (block.find_last_not_of(kBlank) + 1) > kMaxLine) {
      throw FileError("the file has a run of blank lines that is longer than the limit of 1 MiB");
    }
  }
  const size_t last = block.find_last_not_of(kBlank);
  const size_t end =
      last == std::string::npos ? 0 : std::min(block.find_first_of("\r\n", last), block.size());
  // The first of these only ends the last row.
  const size_t lines = split_lines(std::string_view(block).substr(end)).size();
  last_empty_lines_ += lines - (end > 0 && lines > 0 ? 1 : 0);
  block.resize(end);
}

bool Input::take_rest(size_t limit, std::string& rest) {
  rest = std::exchange(unread_, {});
  while (rest.size() <= limit && read_more(rest, kSmallRead)) {
  }
  return rest.size() <= limit;
}

}  // namespace k1b::cli
