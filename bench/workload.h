// The benchmark's rows: distinct keys, and answers known beforehand.
#pragma once

#include "programs/shared/context.h"

namespace k1b::bench {

constexpr size_t kMillion = 1'000'000;

enum class Mix {
  kUsual,         // 33-byte keys, and 1% invalid.
  kUncompressed,  // The same with 65-byte keys.
  kCorrupted,     // One bit flipped in every row.
  kSlowest,       // Every row takes the slowest path.
};

enum class Shape { kColumns, kPackedRows };

struct Workload {
  Check kind;
  std::vector<client::Row> rows;
  std::vector<client::Answer> answers;

  // A million rows, made on first use.
  static const Workload& get(Check kind, Mix mix = Mix::kUsual);
};

// Rows of a workload in ordinary memory, laid out as a node would. Counts above a million repeat
// them. Recovery asks for addresses.
class HostBatch {
 public:
  HostBatch(const Workload& workload, size_t count, Shape shape = Shape::kColumns);

  const client::RowViews& rows() const { return views_; }
  client::AnswerViews answers();

  // Whether every answer is right. Then spoils them, so that the next call must write them again.
  bool check_and_spoil();

 private:
  const Workload& workload_;
  uint32_t key_size_;
  client::Bytes inputs_;
  client::RowViews views_{};
  client::Bytes valid_, expected_valid_;
  client::Bytes addresses_, expected_addresses_;
};

}  // namespace k1b::bench
