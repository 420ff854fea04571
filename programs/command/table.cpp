// CSV files of rows, of any of the four kinds.
#include <algorithm>

#include "programs/command/csv.h"
#include "programs/command/record.h"
#include "programs/command/source.h"

namespace k1b::cli {
namespace {

using client::Bytes;
using client::Row;

// Enough to keep a GPU busy, in some tens of megabytes.
constexpr size_t kBatchRows = 1 << 17;
constexpr size_t kBatchMessageBytes = 32 << 20;

// One of any other length becomes all ones, which is no x.
void set_x_only(uint8_t* destination, const Bytes& key) {
  std::fill_n(destination, 32, 0xff);
  if (key.size() == 32) std::copy(key.begin(), key.end(), destination);
}

class Table final : public Source {
 public:
  Table(Lines& lines, const ReadOptions& options)
      : lines_(lines),
        options_(options),
        header_(find_header(lines, options.with_answers)),
        parser_(header_.delimiter) {}

  Rows read() override {
    Rows batch = {header_.kind, options_.high_s};
    size_t message_bytes = 0;
    while (batch.rows.size() < kBatchRows && message_bytes < kBatchMessageBytes && next_record()) {
      const Record record(header_, fields_, first_line_);
      message_bytes += batch.rows.emplace_back(to_row(record)).message.size();
      batch.origins.push_back({first_line_});
      if (options_.with_answers) batch.origins.back().answer = record.answer();
    }
    // A few such rows are just invalid. Nearly all of the first batch is a mistaken option.
    if (rows_ == 0 && in_other_encoding_ * 10 > batch.rows.size() * 9) {
      throw FileError(batch.origins.front().number,
                      options_.encoding == Encoding::kCompact
                          ? "the signatures are DER, not compact: use --signature der or der-lax"
                          : "the signatures are 64 bytes and not DER: use --signature compact");
    }
    rows_ += batch.rows.size();
    return batch;
  }

 private:
  // Passes over blank rows, and the header where files were joined.
  bool next_record() {
    const auto blank = [](const std::string& field) { return field.empty(); };
    do {
      if (!parse_record()) return false;
      while (fields_.size() > header_.fields.size() && blank(fields_.back())) fields_.pop_back();
    } while (std::all_of(fields_.begin(), fields_.end(), blank) || fields_ == header_.fields);
    return true;
  }

  bool parse_record() {
    fields_.clear();
    first_line_ = lines_.number() + 1;
    size_t size = 0;
    for (std::string_view line; size <= Lines::kLimit && lines_.next(line);
         size += line.size() + 1) {
      const CsvParser::Outcome outcome = parser_.parse(line, fields_);
      if (outcome == CsvParser::Outcome::kRecord) return true;
      if (outcome == CsvParser::Outcome::kStrayQuote)
        throw FileError(lines_.number(), "a quotation mark is out of place");
    }
    if (size > 0)
      throw FileError(first_line_,
                      "a quotation is not closed within the file or the limit of 1 MiB");
    return false;
  }

  Row to_row(const Record& record) {
    Row row;
    if (header_.kind == Check::kSchnorr) {
      row.message = record.hex("message");
      if (row.message.size() > K1B_MAX_MESSAGE_SIZE) {
        record.refuse("message", k1b_status_string(K1B_ERROR_MESSAGE_TOO_LONG));
      }
    } else {
      const Bytes digest = record.hex(header_.kind == Check::kTweak ? "tweak" : "digest", 32);
      std::copy(digest.begin(), digest.end(),
                (header_.kind == Check::kTweak ? row.tweak : row.digest).begin());
    }
    switch (header_.kind) {
      case Check::kEcdsa:
        set_key(row, record.hex("pubkey"));
        set_ecdsa_signature(row, record.hex("signature"));
        break;
      case Check::kRecover:
        set_signature(row, record.hex("signature"), Encoding::kCompact);
        row.recovery_id = record.small_number("recovery_id");
        break;
      case Check::kSchnorr:
        set_x_only(row.key.data(), record.hex("pubkey"));
        set_signature(row, record.hex("signature"), Encoding::kCompact);
        break;
      case Check::kTweak:
        set_x_only(row.key.data(), record.hex("internal_key"));
        set_x_only(row.output_key.data(), record.hex("output_key"));
        row.parity = record.small_number("parity");
        break;
    }
    return row;
  }

  void set_ecdsa_signature(Row& row, const Bytes& signature) {
    if (set_signature(row, signature, options_.encoding)) return;
    const Encoding other =
        options_.encoding == Encoding::kCompact ? Encoding::kDerLax : Encoding::kCompact;
    Row unused;
    if (set_signature(unused, signature, other)) ++in_other_encoding_;
  }

  Lines& lines_;
  ReadOptions options_;
  Header header_;
  CsvParser parser_;
  std::vector<std::string> fields_;
  size_t first_line_ = 0;
  size_t rows_ = 0;
  size_t in_other_encoding_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_table(Lines& lines, const ReadOptions& options) {
  return std::make_unique<Table>(lines, options);
}

}  // namespace k1b::cli
