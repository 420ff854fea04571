#include "programs/command/record.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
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

void RecordReader::read(Fields fields, size_t line, Sheet& sheet) {
  if (fields.size() > header_.names.size()) {
    throw FileError(line, fmt::format("the row has {} fields, but the header has {}", fields.size(),
                                      header_.names.size()));
  }
  fields_ = fields;
  line_ = line;
  start_row(sheet);
  for (const Column column : header_.format->inputs) {
    if (column == Column::kRecoveryId || column == Column::kParity) {
      sheet.put(column, number(column));
      continue;
    }
    const bool is_hash = column == Column::kDigest || column == Column::kTweak;
    const Value value = is_hash ? hex(column, 32) : hex(column);
    if (column == Column::kMessage && value.size() > K1B_MAX_MESSAGE_SIZE) {
      refuse(column, k1b_status_string(K1B_ERROR_MESSAGE_TOO_LONG));
    }
    sheet.put(column, value);
  }
}

void RecordReader::start_row(Sheet& sheet) {
  if (!with_answers_) return sheet.start_row(line_, Expectation::kEither);
  const Column column = header_.format->answer;
  const std::string_view answer = text(column);
  if (column == Column::kAddress) {
    if (answer.empty() || answer == "0") return sheet.start_row(line_, Expectation::kInvalid);
    return sheet.start_row(line_, Expectation::kValid, hex(column, 20));
  }
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
      return answer.size() == word.size() &&
             strncasecmp(answer.data(), word.data(), word.size()) == 0;
    });
  };
  if (is_among({"1", "1.0", "true", "t"})) return sheet.start_row(line_, Expectation::kValid);
  if (is_among({"0", "0.0", "false", "f"})) return sheet.start_row(line_, Expectation::kInvalid);
  refuse(column, cli::quoted(answer) + " is none of 1, 0, true and false");
}

void RecordReader::refuse(Column column, const std::string& cause) const {
  throw FileError(line_, fmt::format(", column {} ({}): {}", header_.place_of(column) + 1,
                                     name_of(column), cause));
}

std::string_view RecordReader::text(Column column) const {
  const size_t place = header_.place_of(column);
  if (place >= fields_.size()) refuse(column, "the row ends before this column");
  return fields_[place];
}

// It lasts until the next call.
Value RecordReader::hex(Column column) {
  const std::string_view cell = text(column);
  if (client::from_hex(cell, decoded_)) return decoded_;
  const char* cause = "is not hex";
  if (is_scientific(cell)) {
    cause =
        "is not hex: a spreadsheet made it a number in scientific notation and lost its digits. "
        "Export it again with the column formatted as text";
  } else if (client::from_hex(std::string(cell) + '0', decoded_)) {
    cause = "has an odd number of hex digits";
  }
  refuse(column, fmt::format("{} {}", cli::quoted(cell), cause));
}

Value RecordReader::hex(Column column, size_t size) {
  const Value bytes = hex(column);
  if (bytes.size() != size)
    refuse(column, fmt::format("needs {} bytes, but has {}", size, bytes.size()));
  return bytes;
}

// A whole number. Any that is too large is the largest.
uint64_t RecordReader::number(Column column) const {
  std::string_view digits = text(column);
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (is_hex) digits.remove_prefix(2);
  uint64_t value = UINT64_MAX;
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

}  // namespace k1b::cli
