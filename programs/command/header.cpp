#include "programs/command/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "programs/shared/row.h"

namespace k1b::cli {
namespace {

using client::Format;

constexpr size_t kMaxLinesAboveHeader = 100;
constexpr std::array kDelimiters = {',', ';', '\t', '|'};

std::string standard_name(std::string_view written) {
  std::string name(written);
  for (char& c : name) {
    c = c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  }
  name.erase(0, name.find_first_not_of("#_"));
  name.erase(name.find_last_not_of('_') + 1);
  // BIP-340's published file has these two.
  if (name == "public_key") return "pubkey";
  if (name == "verification_result") return "valid";
  return name;
}

// The format whose inputs are all among these names, if any.
const Format* format_for(const std::vector<std::string>& names, size_t line) {
  const auto has = [&](Column column) {
    return std::find(names.begin(), names.end(), name_of(column)) != names.end();
  };
  const Format* found = nullptr;
  for (const Format& format : client::formats()) {
    // Beside the columns of a check, "transaction" only says where the row came from.
    if (found != nullptr && !format.check) break;
    if (!std::all_of(format.inputs.begin(), format.inputs.end(), has)) continue;
    if (found != nullptr) {
      throw FileError(line,
                      fmt::format("the header fits both {} ({}) and {} ({}): rename a column "
                                  "that is not meant",
                                  found->name, found->header(), format.name, format.header()));
    }
    found = &format;
  }
  return found;
}

// How many hex digits stand in runs as long as half a hash.
size_t digits_in_long_runs(std::string_view line) {
  size_t total = 0;
  size_t run = 0;
  for (const char c : line) {
    run = std::isxdigit(static_cast<uint8_t>(c)) != 0 ? run + 1 : 0;
    if (run >= 32) total += run == 32 ? run : 1;
  }
  return total;
}

// The line's fields as names, or none if it is no record.
std::vector<std::string> names_in(std::string_view line, char delimiter) {
  CsvParser parser(delimiter);
  std::vector<std::string> names;
  if (parser.parse(line) != CsvParser::Outcome::kRecord) return names;
  for (const std::string_view field : parser.fields()) names.push_back(standard_name(field));
  return names;
}

// Whether a cell starts as a signed transaction does, bare or wrapped, and is longer than any key,
// hash or signature that could start so.
bool looks_like_a_transaction(std::string_view cell) {
  client::Bytes start;
  const std::string_view head = cell.substr(0, cell.starts_with(R"(\\)") ? 21 : 20);
  if (cell.size() / 2 < 70 || !client::from_hex(head, start)) return false;
  return start[0] >= 0xb8 || (start[0] < 0x80 && start[1] >= 0xf8);
}

// What keeps these names from being the header of a check, if they have at least two of its
// columns.
std::optional<std::string> near_miss(const std::vector<std::string>& names) {
  std::string causes;
  size_t fewest = SIZE_MAX;
  for (const Format& format : client::formats()) {
    std::vector<std::string_view> missing;
    for (const Column column : format.inputs) {
      if (std::count(names.begin(), names.end(), name_of(column)) == 0)
        missing.push_back(name_of(column));
    }
    if (missing.size() + 2 > format.inputs.size() || missing.size() > fewest) continue;
    if (missing.size() < std::exchange(fewest, missing.size())) causes.clear();
    causes += fmt::format("{}no \"{}\" column for {}", causes.empty() ? "" : ", and ",
                          fmt::join(missing, "\" or \""), format.name);
  }
  if (causes.empty()) return {};
  return fmt::format("the header has {}: rename the one that is meant", causes);
}

// Throws if a line is a header but for the name of a column. `next` is the line after it.
void explain_near_header(std::string_view line, size_t number, std::string_view next) {
  for (const char delimiter : kDelimiters) {
    const std::vector<std::string> names = names_in(line, delimiter);
    const std::vector<std::string> cells = names_in(next, delimiter);
    const auto raw = std::find_if(cells.begin(), cells.end(), looks_like_a_transaction);
    if (raw != cells.end() && names.size() == cells.size() && digits_in_long_runs(line) == 0) {
      throw FileError(number,
                      fmt::format("the header has no \"transaction\" column: if {} has the raw "
                                  "transactions, give it that name",
                                  cli::quoted(names[static_cast<size_t>(raw - cells.begin())])));
    }
    if (const auto cause = near_miss(names)) throw FileError(number, *cause);
  }
}

// A "transaction" column that has only ids must not hide a header of another kind that is amiss.
void check_for_raw_transactions(const Header& header, size_t number, std::string_view first_row) {
  const std::vector<std::string> cells = names_in(first_row, header.delimiter);
  const size_t place = header.place_of(Column::kTransaction);
  if (place >= cells.size() || looks_like_a_transaction(cells[place])) return;
  if (const auto cause = near_miss(header.names)) throw FileError(number, *cause);
}

// Whether some line looks like one, and all before it are hex or empty, as invalid ones and nulls
// are.
bool starts_with_raw_transactions(std::string_view text) {
  for (std::string_view line : split_lines(text)) {
    line.remove_prefix(std::min(line.find_first_not_of(" \""), line.size()));
    if (line.find_first_of(",;\t|") != std::string_view::npos) return false;
    if (looks_like_a_transaction(line)) return true;
    if (line.find_first_not_of("0123456789abcdefABCDEFxX\\\" ") != std::string_view::npos)
      return false;
  }
  return false;
}

// The header that this line is, if any.
std::optional<Header> as_header(std::string_view line, size_t number) {
  for (const char delimiter : kDelimiters) {
    const std::vector<std::string> names = names_in(line, delimiter);
    if (const Format* format = format_for(names, number)) return Header{format, delimiter, names};
  }
  return {};
}

void find_places(Header& header, bool with_answers, size_t line) {
  std::vector<Column> used = header.format->inputs;
  if (with_answers) used.push_back(header.format->answer);
  const std::vector<std::string>& names = header.names;
  for (const Column column : used) {
    const std::string_view name = name_of(column);
    const auto count = std::count(names.begin(), names.end(), name);
    if (count == 0) {
      throw FileError(line,
                      fmt::format("there is no \"{}\" column of answers to compare with", name));
    }
    if (count > 1) throw FileError(line, fmt::format("two columns are named \"{}\"", name));
    header.places.at(static_cast<size_t>(column)) =
        static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  }
}

}  // namespace

bool Header::is_repeated_by(Fields fields) const {
  const auto is_name = [](std::string_view field, const std::string& name) {
    return field.size() < 32 + name.size() && standard_name(field) == name;
  };
  // The first input tells nearly every row from a header, with no work.
  const size_t first = place_of(format->inputs.front());
  return fields.size() == names.size() && is_name(fields[first], names[first]) &&
         std::equal(fields.begin(), fields.end(), names.begin(), is_name);
}

bool Header::is_row_like(std::string_view line) const {
  // A title may name a block by its hash. A sound row has more hex than that.
  if (digits_in_long_runs(line) > 64) return true;
  std::string unquoted(line);
  std::erase(unquoted, '"');
  CsvParser parser(delimiter);
  parser.parse(unquoted);
  client::Bytes bytes;
  size_t longest = 0;
  for (const Column column : format->inputs) {
    if (place_of(column) >= parser.fields().size()) return false;
    const std::string_view cell = parser.fields()[place_of(column)];
    if (cell.size() > 3 && !client::from_hex(cell, bytes)) return false;
    longest = std::max(longest, cell.size());
  }
  return longest >= 16 ||
         (!format->check &&
          client::from_hex(parser.fields()[place_of(Column::kTransaction)], bytes) &&
          !bytes.empty());
}

bool Header::could_hold_a_row(std::string_view field) const {
  const auto cells = static_cast<size_t>(std::count(field.begin(), field.end(), delimiter)) + 1;
  return cells >= format->inputs.size() && (digits_in_long_runs(field) > 0 || !format->check);
}

Header find_header(Input& input, bool with_answers) {
  // Raw transactions, one a line, need none.
  if (starts_with_raw_transactions(input.peek_text())) {
    Header header = *as_header(name_of(Column::kTransaction), 1);
    find_places(header, with_answers, 1);
    return header;
  }
  std::vector<std::string> above;
  for (std::string_view line; above.size() <= kMaxLinesAboveHeader && input.next_line(line);) {
    std::optional<Header> header = as_header(line, input.line_count());
    if (!header) {
      above.emplace_back(line);
      continue;
    }
    find_places(*header, false, input.line_count());
    if (!header->format->check)
      check_for_raw_transactions(*header, input.line_count(), input.peek_line());
    find_places(*header, with_answers, input.line_count());
    for (size_t i = 0; i < above.size(); ++i) {
      if (!header->is_row_like(above[i])) continue;
      throw FileError(i + 1, fmt::format("this looks like a row, but stands above the header on "
                                         "line {}: move the header to the top",
                                         input.line_count()));
    }
    return *header;
  }
  for (size_t i = 0; i < above.size(); ++i) {
    explain_near_header(above[i], i + 1, i + 1 < above.size() ? above[i + 1] : "");
  }
  std::string expected;
  for (const Format& format : client::formats()) {
    expected += fmt::format("\n  {}: {}", format.name, format.header());
  }
  throw FileError(
      1,
      fmt::format(
          "no header here or in the next {} lines. {}. A header needs the columns of one kind:{}",
          kMaxLinesAboveHeader, kFormatsThatAreRead, expected));
}

}  // namespace k1b::cli
