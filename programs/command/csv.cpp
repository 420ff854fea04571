#include "programs/command/csv.h"

#include <new>

namespace k1b::cli {
namespace {

// libcsv trims only outside quotes.
std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

CsvParser::CsvParser(char delimiter) {
  // Strict, or a stray quote would swallow the rows after it without a word.
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  csv_set_blk_size(&parser_, 1 << 16);
}

CsvParser::Outcome CsvParser::parse(std::string_view line) {
  if (ended_) {
    text_.clear();
    ends_.clear();
    ended_ = false;
  }
  const auto on_field = [](void* text, size_t size, void* self) {
    CsvParser& parser = *static_cast<CsvParser*>(self);
    parser.text_ += trimmed({static_cast<char*>(text), size});
    parser.ends_.push_back(parser.text_.size());
  };
  const auto on_end = [](int /*terminator*/, void* self) {
    static_cast<CsvParser*>(self)->ended_ = true;
  };
  for (const std::string_view part : {line, std::string_view("\n")}) {
    if (csv_parse(&parser_, part.data(), part.size(), on_field, on_end, this) == part.size())
      continue;
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    return Outcome::kStrayQuote;
  }
  if (!ended_) return Outcome::kInsideQuotes;
  fields_.clear();
  size_t start = 0;
  for (const size_t end : ends_) {
    fields_.emplace_back(text_.data() + start, end - start);
    start = end;
  }
  return Outcome::kRecord;
}

}  // namespace k1b::cli
