// CSV files of rows, of any kind.
#include <fmt/format.h>

#include <algorithm>

#include "programs/command/record.h"
#include "programs/command/source.h"

namespace k1b::cli {
namespace {

using Lines = std::span<const std::string_view>;

class Table final : public Source {
 public:
  Table(Input& input, const ReadOptions& options)
      : input_(input),
        options_(options),
        header_(find_header(input, options.with_answers)),
        limit_(kMaxLine + (header_.format->check ? 0 : 2 * K1B_MAX_TRANSACTION_SIZE)) {}

  void read(std::string& text) override { input_.next_block(limit_, text); }

  bool takes_empty_lines_as_nulls() const override { return header_.names.size() == 1; }

  ParsedBlock parse(std::string_view text) const override {
    const std::vector<std::string_view> lines = split_lines(text);
    ParsedBlock block = {
        Sheet(*header_.format, options_.rules, "line", std::min(lines.size(), text.size() / 64)),
        lines.size()};
    CsvParser parser(header_.delimiter);
    RecordReader reader(header_, options_.with_answers);
    for (size_t next = 0; next < lines.size();) {
      const size_t first = next;
      next = parse_record(parser, lines, first);
      Fields fields = parser.fields();
      while (fields.size() > header_.names.size() && fields.back().empty()) {
        fields = fields.first(fields.size() - 1);
      }
      // Where there is one column, a null is written as an empty line. It keeps its place.
      constexpr std::array<std::string_view, 1> kNull = {};
      if (!std::all_of(fields.begin(), fields.end(), [](auto each) { return each.empty(); })) {
        if (!header_.is_repeated_by(fields)) reader.read(fields, first + 1, block.sheet);
      } else if (takes_empty_lines_as_nulls()) {
        reader.read(kNull, first + 1, block.sheet);
      } else if (fields.size() > 1) {
        block.sheet.skip_empty_row(first + 1);
      }
    }
    return block;
  }

 private:
  // Parses the record that starts at lines[first], and returns the index past its last line.
  size_t parse_record(CsvParser& parser, Lines lines, size_t first) const {
    size_t size = 0;
    for (size_t i = first; i < lines.size() && size <= limit_; size += lines[i++].size() + 1) {
      check_length(lines[i], i + 1, limit_);
      const CsvParser::Outcome outcome = parser.parse(lines[i]);
      if (outcome == CsvParser::Outcome::kStrayQuote) {
        throw FileError(i + 1, "a quotation mark is out of place");
      }
      if (outcome == CsvParser::Outcome::kInsideQuotes) continue;
      if (i > first)
        check_for_swallowed_rows(lines.subspan(first, i + 1 - first), parser.fields(), first);
      return i + 1;
    }
    throw FileError(first + 1,
                    fmt::format("a quotation is not closed within the file or the limit of {} MiB",
                                limit_ >> 20));
  }

  // A note may run over lines. But two stray marks also make one record of all the rows between,
  // and then the quotation holds a row's cells.
  void check_for_swallowed_rows(Lines record, Fields fields, size_t first) const {
    const auto is_row_like = [&](std::string_view line) { return header_.is_row_like(line); };
    if (std::count_if(record.begin(), record.end(), is_row_like) < 2) return;
    const auto holds_cells = [&](std::string_view field) {
      return header_.could_hold_a_row(field);
    };
    if (std::none_of(fields.begin(), fields.end(), holds_cells)) return;
    throw FileError(first + 1,
                    "a quotation that opens here swallows what looks like "
                    "another row: remove the stray quotation mark");
  }

  Input& input_;
  const ReadOptions options_;
  const Header header_;
  const size_t limit_;  // Of a line, and of a record.
};

}  // namespace

std::unique_ptr<Source> open_source(Input& input, const ReadOptions& options) {
  if (input.peek() == '{') return open_wycheproof(input);
  return std::make_unique<Table>(input, options);
}

}  // namespace k1b::cli
