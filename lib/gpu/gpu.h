// The GPU backend: a call goes through the slots in chunks, so that staging, copies and kernels
// overlap. Nothing is allocated after construction, and the device never sees the caller's memory.
#pragma once

#include "cuda/kernels/plan.h"
#include "lib/base/thread_pool.h"
#include "lib/device/guarded_device.h"
#include "lib/gpu/layout.h"
#include "lib/gpu/slots.h"
#include "lib/request/call.h"

namespace k1b {

class Gpu {
 public:
  Gpu(const k1b_config& config, ThreadPool& pool);

  GuardedDevice& device() { return device_; }
  const Layout& layout() const { return layout_; }

  Kernels kernels_for(size_t count) const {
    return count <= layout_.small.rows ? Kernels::kLatency : Kernels::kThroughput;
  }

  // Needs at least one row. Returns how many rows took a detour. If it throws, the outputs are
  // partly written.
  size_t run(const Call& call, Kernels kernels);

 private:
  // What the staging threads of one call share.
  struct Progress {
    const Call& call;
    const Kernels kernels;
    const size_t chunk_rows;
    std::atomic<size_t> next_row = 0;
    std::atomic<size_t> detours = 0;
    std::atomic<k1b_status> failure = K1B_OK;

    bool has_rows_left() const { return next_row < call.count && failure == K1B_OK; }
  };

  // Rows [first, first + count) of a call, in flight.
  struct Flight {
    SlotPool::Lease slot;
    size_t first = 0;
    uint32_t count = 0;
    Ticket final_ticket = 0;
  };

  std::vector<Slot> make_slots(size_t count, const SlotSize& size, bool urgent);
  void work_through(Progress& progress) noexcept;
  void submit(const Call& call, Kernels kernels, Flight& chunk);
  size_t collect(const Call& call, const Flight& chunk);
  void enqueue(Queue queue, const Plan& plan, const Chunk& chunk);

  ThreadPool& pool_;
  GuardedDevice device_;
  Layout layout_;
  uint8_t* device_memory_;  // What is not yet handed out of the two allocations.
  uint8_t* pinned_memory_;
  GeneratorTable generator_;
  SlotPool small_slots_;
  SlotPool large_slots_;
  std::atomic<Ticket> next_ticket_ = 0;
};

}  // namespace k1b
