// A block's guesses, from their opening to their verdicts.
#pragma once

#include <deque>

#include "k1batch_bitcoin.h"
#include "lib/bitcoin/lot.h"

struct k1b_guess {
  // A guess only moves down this list, and any misuse takes it to the end.
  enum class State : uint8_t { kOpen, kClosed, kHeld, kFailed };

  explicit k1b_guess(k1b_block& its_block) : block(its_block) {}

  // Returns whether it was in the first state.
  bool move(State from, State to) { return state.compare_exchange_strong(from, to); }

  k1b_block& block;
  std::atomic<State> state = State::kOpen;
  std::unique_ptr<k1b::bitcoin::Claim> claim =
      std::make_unique<k1b::bitcoin::Claim>();  // Until it closes.
};

struct k1b_block {
 public:
  k1b_block(k1b_context& context, size_t max_rows);

  // Null if the node should check the input itself.
  k1b_guess* open(size_t hashed_size);

  // Returns whether the guess may hold. If not, the caller fails it.
  bool close(k1b_guess& guess, bool script_passed);

  k1b_block_counts settle();
  bool is_settled() const { return is_settled_; }
  bool is_inherited() const { return birthplace_.is_inherited(); }

 private:
  // Script threads come in bursts of a microsecond an input, so each CPU has a lock of its own.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::deque<k1b_guess> guesses;
    k1b::bitcoin::Lot lot;
  };

  Shard& own_shard();
  bool has_gpu() const { return info_.backend == K1B_BACKEND_CUDA; }
  bool is_worth_deferring(size_t hashed_size) const;
  void judge_closed(bool alone);

  k1b_context& context_;
  const k1b::Birthplace birthplace_{};
  const size_t max_rows_;
  const k1b_info info_;
  std::atomic<bool> is_settled_ = false;
  std::atomic<size_t> wasted_rows_ = 0;  // Of guesses that did not hold.
  std::array<Shard, 16> shards_;

  alignas(64) std::atomic<size_t> rows_ =
      0;                               // A guess counts one as it opens, and the rest as it closes.
  std::atomic<size_t> judged_at_ = 0;  // What that was when the last lot was taken.
  std::atomic<size_t> declined_ = 0;
};
