// The benchmark's rows: distinct keys, and answers known beforehand.
#pragma once

#include "programs/shared/calls.h"

namespace k1b::bench {

constexpr size_t kMillion = 1'000'000;

enum class Mix {
  kUsual,         // 33-byte keys, and 1% invalid.
  kUncompressed,  // The same with 65-byte keys.
  kCorrupted,     // One bit flipped in every row.
  kSlowest,       // Every row takes the GPU's slowest path.
  kSlowestOnCpu,
};

enum class Shape { kColumns, kPackedRows };

struct Workload {
  Check kind;
  std::vector<client::Row> rows;
  std::vector<client::Answer> answers;

  // Made on first use. `count` is a multiple of 1,000.
  static const Workload& get(Check kind, Mix mix = Mix::kUsual, size_t count = kMillion);
};

// Rows of a workload in ordinary memory, laid out as a node would. Counts above its own repeat
// them. Recovery asks for addresses. Threads may use different rows at once.
class Columns {
 public:
  // Made on first use. Only the last is kept.
  static Columns& get(Check kind, Mix mix = Mix::kUsual, Shape shape = Shape::kColumns,
                      size_t count = kMillion);

  Columns(const Workload& workload, Shape shape, size_t count);

  // The first of the next `count` rows, going round.
  size_t take(size_t count);

  // With a null context, these make a one-row call for each row.
  void call(k1b_context* context, size_t first, size_t count);

  // The seconds of a call, whose answers are checked.
  double time(k1b_context* context, size_t first, size_t count);

  // The same for the next rows, so that none is in the CPU's cache.
  double time_next(const k1batch::Context& context, size_t count) {
    return time(context.get(), take(count), count);
  }

  // Whether every answer is right. Then spoils them, so that the next call must write them again.
  bool check_and_spoil(size_t first, size_t count);

 private:
  Check kind_;
  uint32_t key_size_;
  size_t next_ = 0;
  client::Bytes inputs_;
  client::RowViews views_{};
  client::Bytes valid_, expected_valid_;
  client::Bytes addresses_, expected_addresses_;
};

}  // namespace k1b::bench
