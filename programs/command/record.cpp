#include "programs/command/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

namespace k1b::cli {
namespace {

// As in 1.2E+63 or 1,2E+63.
bool is_scientific(std::string_view text) {
  const size_t plus = text.find('+');
  return plus != std::string_view::npos && plus > 1 && std::tolower(text[plus - 1]) == 'e' &&
         text.find_first_not_of("0123456789.,eE+") == std::string_view::npos;
}

}  // namespace

Record::Record(const Header& header, const std::vector<std::string>& fields, size_t line)
    : header_(header), fields_(fields), line_(line) {
  if (fields.size() > header.fields.size()) {
    throw FileError(line, fmt::format("the row has {} fields, but the header has {}", fields.size(),
                                      header.fields.size()));
  }
}

void Record::refuse(std::string_view column, const std::string& cause) const {
  throw FileError(fmt::format("line {}, column {} ({}): {}", line_, header_.columns.at(column) + 1,
                              column, cause));
}

const std::string& Record::text(std::string_view column) const {
  const size_t index = header_.columns.at(column);
  if (index >= fields_.size()) refuse(column, "the row ends before this column");
  return fields_[index];
}

client::Bytes Record::hex(std::string_view column) const {
  const std::string& cell = text(column);
  client::Bytes bytes;
  if (client::from_hex(cell, bytes)) return bytes;
  const char* cause = "is not hex";
  if (is_scientific(cell)) {
    cause =
        "is not hex: a spreadsheet made it a number in scientific notation and lost its digits. "
        "Export it again with the column formatted as text";
  } else if (client::from_hex(cell + '0', bytes)) {
    cause = "has an odd number of hex digits";
  }
  refuse(column, fmt::format("{} {}", cli::quoted(cell), cause));
}

client::Bytes Record::hex(std::string_view column, size_t size) const {
  client::Bytes bytes = hex(column);
  if (bytes.size() != size)
    refuse(column, fmt::format("needs {} bytes, but has {}", size, bytes.size()));
  return bytes;
}

uint8_t Record::small_number(std::string_view column) const {
  std::string_view digits = text(column);
  const bool is_hex = boost::istarts_with(digits, "0x");
  if (is_hex) digits.remove_prefix(2);
  uint8_t value = 255;  // Stays so if the number is too large.
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 10);
  const std::string_view fraction(end, digits.end());  // Spreadsheets write 1 as 1.0.
  const bool whole =
      fraction.empty() || (fraction.find_first_of(".,") == 0 &&
                           fraction.find_first_not_of('0', 1) == std::string_view::npos);
  if (error == std::errc::invalid_argument || !whole) {
    refuse(column, cli::quoted(text(column)) + " is not a whole number of 0 or more");
  }
  return value;
}

std::string Record::answer() const {
  if (header_.kind == Check::kRecover) {
    return text("address").empty() || text("address") == "0" ? "0"
                                                             : client::to_hex(hex("address", 20));
  }
  const auto is = [&](const char* word) { return boost::iequals(text("valid"), word); };
  if (is("1") || is("1.0") || is("true")) return "1";
  if (is("0") || is("0.0") || is("false")) return "0";
  refuse("valid", cli::quoted(text("valid")) + " is none of 1, 0, true and false");
}

}  // namespace k1b::cli
