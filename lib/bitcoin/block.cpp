#include "lib/bitcoin/block.h"

using State = k1b_guess::State;

namespace k1b::bitcoin {
namespace {

// Enough for the GPU, and few enough that little is left for the end of a block.
constexpr size_t kLotRows = 1024;

// An input whose guess fails has its digests computed twice. Up to this size a digest takes the
// node no longer than a check does.
constexpr size_t kMostHashed = 32 << 10;

// A block may waste so many rows, and one in so many beyond that.
constexpr size_t kFreeWaste = 256;
constexpr size_t kRowsPerWasted = 16;

// The rows of several claims.
class ClaimRows final : public Rows {
 public:
  void add(const Claim& claim) {
    shape_ |= claim.shape();
    for (const PackedRow& row : claim.rows()) rows_.push_back(&row);
  }

  size_t count() const { return rows_.size(); }
  RowShape shape() const override { return shape_; }

  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override {
    for (; first < last; ++first, destination += stride)
      std::memcpy(destination, rows_[first], shape_.size);
  }

 private:
  std::vector<const PackedRow*> rows_;
  RowShape shape_;
};

bool is_quick(const k1b_info& info) {
  if (info.backend == K1B_BACKEND_CUDA) return true;
  return info.cpu_engine != K1B_ENGINE_LIBSECP256K1;
}

size_t cost_of(const Claim& claim) { return std::max<size_t>(claim.rows().size(), 1); }

}  // namespace
}  // namespace k1b::bitcoin

using namespace k1b::bitcoin;

k1b_block::k1b_block(k1b_context& context, size_t max_rows)
    : context_(context),
      max_rows_(max_rows == 0 ? K1B_DEFAULT_BLOCK_ROWS : max_rows),
      is_quick_(is_quick(context.info())) {}

bool k1b_block::is_worth_deferring(size_t hashed_size) const {
  return is_quick_ && hashed_size <= kMostHashed && rows_ < max_rows_ &&
         wasted_rows_ <= kFreeWaste + rows_ / kRowsPerWasted;
}

k1b_guess* k1b_block::open(size_t hashed_size) {
  const std::unique_lock lock = k1b::lock_briefly(mutex_);
  if (is_settled_ || !is_worth_deferring(hashed_size)) {
    ++declined_;
    return nullptr;
  }
  ++rows_;
  return &guesses_.emplace_back(*this);
}

bool k1b_block::close(k1b_guess& guess, bool script_passed) {
  std::unique_ptr<Claim> claim = std::move(guess.claim);
  const size_t cost = claim ? cost_of(*claim) : 0;
  std::unique_lock lock = k1b::lock_briefly(mutex_);
  const bool may_hold = script_passed && claim && claim->is_complete() && !is_settled_ &&
                        rows_ + cost - 1 <= max_rows_;
  if (!may_hold || !guess.move(State::kOpen, State::kClosed)) {
    guess.state = State::kFailed;
    wasted_rows_ += cost;
    return false;
  }
  rows_ += cost - 1;
  lot_.entries.push_back({&guess, std::move(claim)});
  lot_.rows += cost;
  if (lot_.rows < kLotRows) return true;
  const Lot full = std::exchange(lot_, {});
  lock.unlock();
  judge(full);
  return guess.state != State::kFailed;
}

// If this throws, the lot's guesses stay closed, and so do not hold.
void k1b_block::judge(const Lot& lot) {
  ClaimRows rows;
  for (const Lot::Entry& entry : lot.entries) rows.add(*entry.claim);
  std::vector<uint8_t> valid(rows.count());
  std::vector<k1b::Key65> keys(rows.count());
  k1b::Outputs outputs = {valid.data()};
  if (rows.shape().checks.has(k1b::Check::kRecover))
    outputs.key = {keys.data(), sizeof(k1b::Key65)};
  const bool ran = !context_.run({&rows, rows.count(), outputs}).failed();

  size_t first = 0;
  for (const auto& [guess, claim] : lot.entries) {
    const bool holds = ran && claim->holds(valid.data() + first, keys.data() + first);
    guess->move(State::kClosed, holds ? State::kHeld : State::kFailed);
    if (!holds) wasted_rows_ += cost_of(*claim);
    first += claim->rows().size();
  }
}

k1b_block_counts k1b_block::settle() {
  std::unique_lock lock(mutex_);
  is_settled_ = true;
  const Lot last = std::exchange(lot_, {});
  lock.unlock();
  k1b::error_of([&] { judge(last); });
  lock.lock();
  k1b_block_counts counts = {.held = 0, .reruns = 0, .declined = declined_, .rows = rows_};
  for (const k1b_guess& guess : guesses_)
    ++(guess.state == State::kHeld ? counts.held : counts.reruns);
  return counts;
}
