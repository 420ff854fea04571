// The CPU's track, for requests that have no thread of their own. Those that wait share passes.
#pragma once

#include <deque>

#include "lib/cpu/cpu.h"
#include "lib/request/backlog.h"

namespace k1b {

class CpuTrack {
 public:
  // Needs a pool that has started.
  CpuTrack(Cpu& cpu, ThreadPool& pool);

  // Never blocks.
  void submit(Request& request);

 private:
  using Lock = std::unique_lock<std::mutex>;

  // One thread's turn at the backlog: a long task of the pool, which does one pass.
  struct Turn final : Task {
    explicit Turn(CpuTrack& its_track) : track(its_track) {}
    void run() noexcept override { track.take(*this); }

    CpuTrack& track;
    Manifest manifest{cpu::kPassRows};
  };

  void take(Turn& turn);

  // Releases the lock, and posts up to so many idle turns.
  void post_turns(Lock& lock, size_t count, bool from_turn);

  Cpu& cpu_;
  ThreadPool& pool_;
  std::deque<Turn> turns_;  // One for each thread that may work.
  Backlog backlog_;

  // A submitter adds to the backlog and then reads this, and a turn that ends does the reverse. So
  // one of them sees the other.
  alignas(64) std::atomic<bool> has_idle_turn_ = true;

  alignas(64) std::mutex mutex_;
  List<Task> idle_;
};

}  // namespace k1b
