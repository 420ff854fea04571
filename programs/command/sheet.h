// Some rows of a file as columns, with what the file expects of them and what they get.
#pragma once

#include "programs/command/flaws.h"
#include "programs/shared/calls.h"

namespace k1b::cli {

using client::Bytes;
using client::Column;

struct Rules {
  Encoding encoding = Encoding::kDer;
  std::optional<k1b_high_s> high_s = {};  // By default, rejected only in raw transactions.
  uint64_t chain_id = 1;
  bool asks_for_high_s = false;  // Whether a high s in ECDSA is an error, if no rule is given.
  bool with_hashes = false;      // Of transactions.
};

enum class Expectation : uint8_t { kInvalid, kValid, kEither };

class Sheet {
 public:
  // `origins` are counted in this unit.
  Sheet(const client::Format& format, const Rules& rules, const char* unit, size_t likely_size);

  // Starts a row. One `put` for each of the format's inputs must follow. An address is expected
  // only of a format that gives them, and only with kValid.
  void start_row(size_t origin, Expectation expectation, Value address = {});

  // Needs 32 bytes for a digest or a tweak, and a message within its limit.
  void put(Column which, Value value);
  void put(Column which, uint64_t number);

  // Notes a line that has delimiters and no values. It is no row, but may have been meant as one.
  void skip_empty_row(size_t origin) {
    if (skipped_.count++ == 0) skipped_.first = origin;
  }

  void judge(const k1batch::Context& context);

  size_t size() const { return origins_.size(); }
  size_t bytes() const;
  const client::Format& format() const { return format_; }
  const char* unit() const { return unit_; }
  size_t origin(size_t row) const { return origins_[row]; }
  const FlawTally& flaws() const { return flaws_; }
  const Sightings& skipped() const { return skipped_; }
  k1b_high_s high_s() const;

  // A row of one of the four checks, as they were given it.
  client::Row row(size_t index) const;

  // These need it to have been judged. An answer is 1 or 0, or an address in place of the 1.
  size_t invalid_count() const;
  bool agrees(size_t row) const;
  void append_answer(size_t row, std::string& text) const;
  std::string expected_answer(size_t row) const;

 private:
  Bytes& column(Column which) { return columns_.at(static_cast<size_t>(which)); }
  const Bytes& column(Column which) const { return columns_.at(static_cast<size_t>(which)); }
  size_t width_of(Column which) const;
  uint8_t* grow(Column which);
  Value cell(Column which, size_t row) const;
  Value blob(size_t row) const;
  std::vector<k1b_bytes> blob_views() const;
  const Flaw* read_signature(Value value, uint8_t* signature64) const;
  bool gives_addresses() const { return format_.answer == Column::kAddress; }
  void note(size_t row, Column which, const Flaw* flaw);
  void judge_transactions(const k1batch::Context& context);

  const client::Format& format_;
  Rules rules_;
  const char* unit_;
  std::vector<size_t> origins_;
  std::vector<Expectation> expectations_;
  std::array<Bytes, client::kColumnNames.size()> columns_;  // Those of a fixed width.
  std::vector<uint32_t> key_sizes_;
  client::Transactions blobs_;  // Or messages.
  FlawTally flaws_;
  Sightings skipped_;
  size_t flawed_rows_end_ = 0;

  Bytes valid_;
  Bytes addresses_;
  std::vector<k1batch::Hash> hashes_;
};

}  // namespace k1b::cli
