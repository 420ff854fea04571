// A block's guesses, from their opening to their verdicts.
#pragma once

#include <deque>

#include "k1batch_bitcoin.h"
#include "lib/bitcoin/claim.h"
#include "lib/context/context.h"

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

  // Returns whether the guess may hold.
  bool close(k1b_guess& guess, bool script_passed);

  k1b_block_counts settle();
  bool is_settled() const { return is_settled_; }
  bool is_inherited() const { return birthplace_.is_inherited(); }

 private:
  // Claims that are judged together, by the thread that brings the last of them.
  struct Lot {
    struct Entry {
      k1b_guess* guess;
      std::unique_ptr<k1b::bitcoin::Claim> claim;
    };
    std::vector<Entry> entries;
    size_t rows = 0;
  };

  bool is_worth_deferring(size_t hashed_size) const;
  void judge(const Lot& lot);

  k1b_context& context_;
  const k1b::Birthplace birthplace_{};
  const size_t max_rows_;
  const bool is_quick_;
  std::atomic<bool> is_settled_ = false;
  std::atomic<size_t> wasted_rows_ = 0;  // Of guesses that did not hold.

  std::mutex mutex_;
  std::deque<k1b_guess> guesses_;
  Lot lot_;
  size_t rows_ = 0;  // Each guess counts one as it opens, and the rest as it closes.
  size_t declined_ = 0;
};
