#include "cuda/kernels/plan.h"

#include <algorithm>

namespace k1b {

Plan::Plan(CheckSet checks, Kernels kernels, uint32_t count, size_t depth, bool has_transactions) {
  const bool bulk = kernels == Kernels::kThroughput;
  // Rows share an inversion only as far as that leaves the multiprocessors enough to do.
  if (bulk) group_ = static_cast<uint32_t>(std::clamp<size_t>(depth / 128, 1, 16));
  const uint32_t groups = (count + group_ - 1) / group_;
  // Steps that are mostly loads and stores end soonest with their warps far apart.
  const uint32_t light = bulk ? kMaxBlock : 32;

  if (has_transactions) add(Step::kDecode, count, 1, light);
  add(Step::kPose, count, 1, light);
  // Among other rows, a tweak is a problem like any other, whose a is 1.
  if (checks.is_within({Check::kTweak})) {
    add(Step::kAddTweak, count);
  } else if (bulk) {
    if (!checks.is_within({Check::kSchnorr, Check::kTweak})) add(Step::kInvertDivisors, groups);
    add(Step::kMultiply, count);
  } else {
    add(Step::kSpreadPrepare, count, kPrepareRoles, light);
    if (kernels == Kernels::kPaired) {
      add(Step::kPairedMultiply, 2 * count, kMultiplyRoles);
    } else {
      add(Step::kSpreadMultiply, count, kMultiplyRoles);
    }
    add(Step::kSpreadFinish, count, 1, light);
    return;
  }
  add(Step::kInvertDenominators, groups, 1, light);
  add(Step::kJudge, count, 1, light);
}

Plan::Plan(const GeneratorTable& table) {
  add(Step::kFillFirstEntries, table.windows());
  add(Step::kFillOtherEntries, table.size());
}

Ticket Plan::final_ticket(Ticket ticket) const {
  for (const Launch& launch : *this) ticket += launch.step == Step::kDecode ? 0 : launch.roles;
  return ticket;
}

void Plan::add(Step step, uint32_t threads, uint32_t roles, uint32_t block) {
  launches_.at(size_++) = {step, threads, roles, block};
}

}  // namespace k1b
