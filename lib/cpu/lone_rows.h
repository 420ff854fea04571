// Rows that are judged by themselves: each goes down the engines until one gives it a verdict.
#pragma once

#include "cpu/engine.h"
#include "lib/base/error.h"
#include "lib/cpu/last_resort.h"
#include "lib/request/outputs.h"

namespace k1b {

// The rows that an engine left to another.
struct Leftovers {
  size_t rare = 0;
  size_t damaged = 0;
  bool any_unjudged = false;  // Even by the last resort.

  Error error() const { return {any_unjudged ? K1B_ERROR_CPU_FAULT : K1B_OK}; }
};

struct LoneRows {
  cpu::Table table = {};
  const cpu::ScalarEngine* scalar = nullptr;  // Without it, the last resort judges every row.
  cpu::SpreadEngine* spread = nullptr;

  // Only the spread engine needs the scratch, and without one it is passed over.
  void judge(const cpu::LoneRow& row, cpu::Result& result, cpu::SpreadScratch* scratch,
             Leftovers& left) const {
    if (scalar == nullptr) return judge_last(row, result, left);
    result.finding = cpu::Finding::kRare;
    if (spread != nullptr && scratch != nullptr) spread(table, row, result, *scratch);
    if (result.finding == cpu::Finding::kRare) scalar->judge_alone(table, row, result);
    mend(row, result, left);
  }

  // Gives a verdict to a row that has none, because it was damaged.
  static void mend(const cpu::LoneRow& row, cpu::Result& result, Leftovers& left) {
    if (has_verdict(result)) return;
    ++left.damaged;
    judge_last(row, result, left);
  }

  static void judge_last(const cpu::LoneRow& row, cpu::Result& result, Leftovers& left) {
    last_resort::judge(row, result);
    left.any_unjudged |= !has_verdict(result);
  }

  static bool has_verdict(const cpu::Result& result) {
    return result.finding == cpu::Finding::kValid || result.finding == cpu::Finding::kInvalid;
  }
};

// A row with no verdict gets zeros.
inline void deliver(const cpu::Result& result, const Outputs& outputs, size_t row) {
  if (result.finding != cpu::Finding::kValid) return outputs.reject(row);
  outputs.accept(row, result.key, result.address);
}

}  // namespace k1b
