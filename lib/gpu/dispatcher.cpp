#include "lib/gpu/dispatcher.h"

#include "lib/base/spin.h"
#include "lib/base/thread.h"

namespace k1b {
namespace {

// A small chunk is over in well under this, and sleeping would add a fifth to it.
constexpr std::chrono::microseconds kSmallChunkSpin{1500};

// The latency kernels do twice the work. Once this many slots' worth of rows are in demand, they
// keep the GPU so full that the throughput kernels end sooner.
constexpr size_t kCrowdedSlots = 3;

}  // namespace

Dispatcher::Dispatcher(Workshop& workshop, Lane lane, size_t threads)
    : workshop_(workshop),
      lane_(lane),
      slot_size_(lane == Lane::kSmall ? workshop.layout.small : workshop.layout.large) {
  const bool small = lane == Lane::kSmall;
  while (slots_.size() < (small ? Layout::kSmallSlots : Layout::kLargeSlots)) {
    free_.push(slots_.emplace_back(workshop, slot_size_, small));
  }
  const cpu_set_t cpus = process_cpus();
  threads_.reserve(threads);
  const Error error = error_of([&] {
    while (threads_.size() < threads) threads_.push_back(start_thread(cpus, [this] { serve(); }));
  });
  if (error.status == K1B_ERROR_THREADS && !threads_.empty()) return;
  if (error.failed()) stop();
  error.throw_if_failed();
}

Dispatcher::~Dispatcher() { stop(); }

void Dispatcher::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wanted_.notify_all();
}

void Dispatcher::submit(Request& request) {
  const std::unique_lock lock = lock_briefly(mutex_);
  // If rows wait already, a thread has been woken for them or will find them when a slot is free.
  const bool first = waiting_.empty();
  enqueue(request);
  // With the lock, because once it is released the request can end and the context be closed.
  if (first && can_fill()) wanted_.notify_one();
}

void Dispatcher::help(Request* request) {
  std::unique_lock lock = lock_briefly(mutex_);
  if (request != nullptr) enqueue(*request);
  if (!can_fill()) return;
  const Filled filled = fill();
  pass_on(lock);
  launch(filled);
  land(filled.slot);
}

void Dispatcher::enqueue(Request& request) {
  request.shape = request.work.rows->shape();
  request.given = request.settled = 0;
  demand_ += request.work.count;
  waiting_.push(request);
}

Dispatcher::Filled Dispatcher::fill() {
  // A demand of middling size is cut finer, so that the GPU starts on it sooner.
  const size_t share = std::max(workshop_.layout.small.rows,
                                demand_ / slots_.size() / kMaxBlock * kMaxBlock + kMaxBlock);
  Slot& slot = free_.pop();
  slot.manifest.fill(waiting_, {std::min(share, slot_size_.rows), slot_size_.input_bytes()});
  return {slot, demand_};
}

// Frees the slot, and returns the requests that are now settled.
List<Request> Dispatcher::settle(Slot& slot, Error error) {
  List<Request> settled;
  for (const Range& range : slot.manifest.ranges) {
    Request& request = *range.request;
    // A shortage in one chunk must not hide that another lost the device.
    if (error.failed() && (!request.error.failed() || workshop_.device.loss().failed())) {
      request.error = error;
    }
    request.detours += range.detours;
    request.settled += range.count;
    if (request.settled < request.work.count) continue;
    demand_ -= request.work.count;
    settled.push(request);
  }
  free_.push(slot);
  return settled;
}

void Dispatcher::pass_on(std::unique_lock<std::mutex>& lock) {
  const bool wanted = has_work();
  lock.unlock();
  if (wanted) wanted_.notify_one();
}

void Dispatcher::launch(const Filled& filled) const {
  const bool for_latency =
      lane_ == Lane::kSmall && filled.demand <= kCrowdedSlots * slot_size_.rows;
  filled.slot.launch(for_latency ? Kernels::kLatency : Kernels::kThroughput, filled.demand);
}

void Dispatcher::land(Slot& slot) {
  const Error error =
      slot.land(lane_ == Lane::kSmall ? kSmallChunkSpin : std::chrono::microseconds{});
  std::unique_lock lock = lock_briefly(mutex_);
  List<Request> settled = settle(slot, error);
  pass_on(lock);

  Wakeups wakeups;
  while (!settled.empty()) settled.pop().on_settled(wakeups);
  workshop_.pool.post(wakeups.tasks);
  Sleeper::wake_all(wakeups.sleepers);
}

void Dispatcher::serve() {
  for (std::unique_lock lock(mutex_);;) {
    wanted_.wait(lock, [this] { return stopping_ || has_work(); });
    if (stopping_) return;
    // Launching comes first: that is what keeps the device busy.
    if (can_fill()) {
      const Filled filled = fill();
      pass_on(lock);
      launch(filled);
      lock_briefly(lock);
      flying_.push(filled.slot);
    } else {
      Slot& slot = flying_.pop();
      pass_on(lock);
      land(slot);
      lock_briefly(lock);
    }
  }
}

}  // namespace k1b
