// The buffers that chunks travel in, and the queue of callers that wait for them.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "lib/device/device.h"

namespace k1b {

struct Slot {
  Queue queue;
  uint8_t* pinned_rows;
  uint8_t* pinned_results;
  uint8_t* device_rows;
  uint8_t* device_results;
  Job* jobs;
};

class SlotPool {
 public:
  struct GiveBack {
    SlotPool* pool;

    void operator()(const Slot* slot) const {
      const std::lock_guard lock(pool->mutex_);
      pool->free_.push_back(slot);  // Within the capacity that it started with.
      pool->changed_.notify_all();
    }
  };
  using Lease = std::unique_ptr<const Slot, GiveBack>;

  explicit SlotPool(std::vector<Slot> slots) : slots_(std::move(slots)) {
    for (const Slot& slot : slots_) free_.push_back(&slot);
  }

  // Callers are served in order. Wait only while holding no slot, or callers could deadlock.
  Lease wait_for_slot() {
    std::unique_lock lock(mutex_);
    const uint64_t turn = arrived_++;
    changed_.wait(lock, [&] { return served_ == turn && !free_.empty(); });
    ++served_;
    changed_.notify_all();
    return take();
  }

  // A slot if one is free and nobody waits for it, or else null.
  Lease spare_slot() {
    const std::lock_guard lock(mutex_);
    return arrived_ == served_ && !free_.empty() ? take() : Lease();
  }

 private:
  Lease take() {
    Lease lease(free_.back(), {this});
    free_.pop_back();
    return lease;
  }

  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<const Slot*> free_;
  uint64_t arrived_ = 0;
  uint64_t served_ = 0;
};

}  // namespace k1b
