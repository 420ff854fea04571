#include "lib/bitcoin/block.h"

#include "lib/base/engines.h"

using State = k1b_guess::State;

namespace k1b::bitcoin {
namespace {

// A lot takes under a millisecond, so that little is left for the end of a block. On the CPU one
// script thread judges it alone: the node has chosen how many of those to run, and helpers would
// displace them.
constexpr size_t kGpuLotRows = 1024;
constexpr size_t kCpuLotRows = 128;

// An input whose guess fails has its digests computed twice. Up to this size a digest takes the
// node no longer than a check does.
constexpr size_t kMostHashed = 32 << 10;

// A block may waste so many rows, and one in so many beyond that.
constexpr size_t kFreeWaste = 256;
constexpr size_t kRowsPerWasted = 16;

size_t cost_of(size_t rows) { return std::max<size_t>(rows, 1); }

}  // namespace
}  // namespace k1b::bitcoin

using namespace k1b::bitcoin;

k1b_block::k1b_block(k1b_context& context, size_t max_rows)
    : context_(context),
      max_rows_(max_rows == 0 ? K1B_DEFAULT_BLOCK_ROWS : max_rows),
      info_(context.info()) {}

bool k1b_block::is_worth_deferring(size_t hashed_size) const {
  const bool is_quick = has_gpu() || k1b::allows(info_.cpu_engine, K1B_ENGINE_AVX2);
  return is_quick && hashed_size <= kMostHashed && rows_ < max_rows_ &&
         wasted_rows_ <= kFreeWaste + rows_ / kRowsPerWasted;
}

k1b_block::Shard& k1b_block::own_shard() { return shards_.at(k1b::current_cpu() % shards_.size()); }

k1b_guess* k1b_block::open(size_t hashed_size) {
  if (is_settled_ || !is_worth_deferring(hashed_size)) {
    ++declined_;
    return nullptr;
  }
  ++rows_;
  Shard& shard = own_shard();
  const std::unique_lock lock = k1b::lock_briefly(shard.mutex);
  return &shard.guesses.emplace_back(*this);
}

bool k1b_block::close(k1b_guess& guess, bool script_passed) {
  const std::unique_ptr<Claim> claim = std::move(guess.claim);
  if (!claim) return false;
  const size_t more = cost_of(claim->rows().size()) - 1;
  const bool fits = more == 0 || rows_ + more <= max_rows_;
  if (!script_passed || !claim->is_complete() || !fits || is_settled_ ||
      !guess.move(State::kOpen, State::kClosed)) {
    wasted_rows_ += 1 + more;
    return false;
  }
  {
    Shard& shard = own_shard();
    const std::unique_lock lock = k1b::lock_briefly(shard.mutex);
    shard.lot.add(guess, *claim);
  }
  size_t judged_at = judged_at_;
  const size_t rows = rows_ += more;
  const bool is_due = rows >= judged_at + (has_gpu() ? kGpuLotRows : kCpuLotRows);
  if (is_due && judged_at_.compare_exchange_strong(judged_at, rows)) judge_closed(!has_gpu());
  return guess.state != State::kFailed;
}

// If this throws, the guesses that it has taken stay closed, and so do not hold.
void k1b_block::judge_closed(bool alone) {
  Lot lot;
  for (Shard& shard : shards_) {
    const std::unique_lock lock = k1b::lock_briefly(shard.mutex);
    lot.take_all(shard.lot);
  }
  lot.judge(context_, alone, [this](k1b_guess& guess, bool holds, size_t rows) {
    guess.move(State::kClosed, holds ? State::kHeld : State::kFailed);
    if (!holds) wasted_rows_ += cost_of(rows);
  });
}

k1b_block_counts k1b_block::settle() {
  is_settled_ = true;
  k1b::error_of([&] { judge_closed(false); });
  k1b_block_counts counts = {.held = 0, .reruns = 0, .declined = declined_, .rows = rows_};
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    for (const k1b_guess& guess : shard.guesses)
      ++(guess.state == State::kHeld ? counts.held : counts.reruns);
  }
  return counts;
}
