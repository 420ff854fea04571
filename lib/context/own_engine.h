// The engine of the calls that take no context. It starts as zeros, sets itself up in the first
// call, and neither allocates nor waits.
#pragma once

#include <atomic>

#include "lib/cpu/lone_rows.h"

namespace k1b {

class OwnEngine {
 public:
  // Fails, and gives no result, only if even the last resort fails.
  k1b_status judge(const cpu::LoneRow& row, cpu::Result& result);

  k1b_one_info info();

 private:
  enum class Stage : uint8_t {
    kUntested,
    kWithoutTable,  // The scalar engine has passed, and some thread is still building the table.
    kScalar,
    kSpread,
    kLastResort,  // An engine has failed.
    kUnusable,
  };

  // One more bit would gain a row 2%, and cost the first call half as much again.
  static constexpr uint32_t kTableBits = 10;

  Stage stage();
  Stage set_up();
  bool passes(Stage stage);
  Stage advance_to(Stage next);
  LoneRows engines_at(Stage stage);

  std::atomic<Stage> stage_ = Stage::kUntested;

  // One more than the fork_depth of the process in which a thread took on the table. That thread is
  // missing from a child, which therefore starts again.
  std::atomic<uint32_t> builder_ = 0;

  alignas(64) std::atomic<uint64_t> faults_ = 0;
  cpu::Table::Entry table_[cpu::Table::entries_for(kTableBits)] = {};
};

}  // namespace k1b
