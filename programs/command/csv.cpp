#include "programs/command/csv.h"

#include <boost/algorithm/string/trim.hpp>

namespace k1b::cli {

CsvParser::CsvParser(char delimiter) {
  // Strict, or a stray quote would swallow the rows after it without a word.
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
}

CsvParser::Outcome CsvParser::parse(std::string_view line, std::vector<std::string>& fields) {
  struct Sink {
    std::vector<std::string>& fields;
    bool ended = false;
  } sink{fields};
  const auto on_field = [](void* text, size_t size, void* to) {
    // libcsv trims only outside quotes.
    boost::trim_if(static_cast<Sink*>(to)->fields.emplace_back(
                       std::string_view(static_cast<char*>(text), size)),
                   [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  };
  const auto on_end = [](int /*terminator*/, void* to) { static_cast<Sink*>(to)->ended = true; };
  for (const std::string_view part : {line, std::string_view("\n")}) {
    if (csv_parse(&parser_, part.data(), part.size(), on_field, on_end, &sink) != part.size()) {
      return Outcome::kStrayQuote;
    }
  }
  return sink.ended ? Outcome::kRecord : Outcome::kInsideQuotes;
}

}  // namespace k1b::cli
