// How long a thread can sleep after it has launched a chunk.
//
// The GPU cannot wake a thread quickly, so the thread has to spin when its chunk ends. If it spun
// throughout, a busy machine would take its CPU away for milliseconds, to be fair to the others.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "lib/base/spin.h"

namespace k1b {

// For chunks of one kind. Threads share it without a lock: a lost update only delays the next.
class Forecast {
 public:
  // From the launch. It may be negative.
  Clock::duration nap() const { return least_.load() * 7 / 8 - kOversleep; }

  // `busy` is for how long after its launch a chunk was seen to run, if it was.
  void record(std::optional<Clock::duration> busy) {
    const Clock::duration least = least_;
    least_ = busy ? std::min({*busy, least * 9 / 8 + kOversleep, kLongest}) : least / 2;
  }

 private:
  static constexpr Clock::duration kOversleep = std::chrono::microseconds(60);  // As Linux does.
  static constexpr Clock::duration kLongest = std::chrono::milliseconds(1);

  // What the quickest of the recent chunks took.
  std::atomic<Clock::duration> least_{};
};

}  // namespace k1b
