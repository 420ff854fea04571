// The CPU backend: which engine takes which rows.
#pragma once

#include <optional>
#include <span>

#include "lib/cpu/lone_rows.h"
#include "lib/cpu/pass_pool.h"
#include "lib/request/manifest.h"

namespace k1b {

class Cpu {
 public:
  // Takes the fastest engine up to `most` that this CPU has. `threads` may work at once. They
  // hash so many transactions side by side.
  Cpu(k1b_engine most, size_t threads, size_t hash_width);

  // Without one, the last resort does all the work.
  bool has_engine() const { return engine_ != kNoEngine; }
  void give_up_engine() { engine_ = kNoEngine; }

  k1b_engine engine() const {
    const k1b_engine own = engine_;  // Once, since another thread may give it up.
    return own == kNoEngine ? last_resort::engine() : own;
  }

  size_t hash_width() const { return hash_width_; }

  // From now on transactions are hashed one at a time.
  void give_up_hashing_lanes() { hash_width_ = 1; }

  // On this thread alone, or with the pool's help.
  Leftovers run(const Work& work, ThreadPool* pool = nullptr);

  // Judges up to a pass of rows together, on this thread.
  Leftovers run_pass(std::span<const Range> ranges, size_t count);

  // The same with no working memory, and so on the scalar engine, a row at a time.
  Leftovers run_without_pass(std::span<const Range> ranges) const;

  // How many rows a pass should take.
  Grain grain() const;

  // Counts them for k1b_info, and returns their error.
  Error settle(const Leftovers& left) {
    if (left.rare != 0) rare_rows += left.rare;
    if (left.damaged != 0) faults += left.damaged;
    return left.error();
  }
  std::atomic<uint64_t> rare_rows = 0;
  std::atomic<uint64_t> faults = 0;

 private:
  static constexpr k1b_engine kNoEngine = -1;

  std::atomic<size_t> hash_width_;
  std::atomic<k1b_engine> engine_ = kNoEngine;
  const cpu::Engine* together_ = nullptr;
  LoneRows alone_;
  std::unique_ptr<cpu::Table::Entry[]> table_;
  std::optional<PassPool> passes_;
};

// A row at a time, on this thread and its stack.
Leftovers run_alone(const LoneRows& engines, const Range& range, size_t hash_width,
                    cpu::SpreadScratch* scratch = nullptr);

}  // namespace k1b
