#include "lib/gpu/dispatcher.h"

#include "lib/base/spin.h"
#include "lib/base/thread.h"
#include "lib/base/thread_data.h"

namespace k1b {
namespace {

// A chunk of a small or middling demand is over within this, and sleeping would add up to a fifth.
constexpr std::chrono::microseconds kSmallChunkSpin{1500};

// A middling request ends within this of its first chunk.
constexpr std::chrono::microseconds kLastChunksSpin{600};

// From a chunk's launch until the GPU has placed the blocks of its long kernel, roughly.
constexpr std::chrono::microseconds kHeadStart{100};

void yield_until(std::chrono::steady_clock::time_point time) {
  while (std::chrono::steady_clock::now() < time) std::this_thread::yield();
}

}  // namespace

Dispatcher::Dispatcher(Workshop& workshop, Track track)
    : workshop_(workshop),
      track_(track),
      slot_size_(track == Track::kSmall ? workshop.layout.small : workshop.layout.large),
      portioner_(track, workshop.layout, workshop.device.properties().multiprocessors) {
  const bool small = track == Track::kSmall;
  while (slots_.size() < (small ? Layout::kSmallSlots : Layout::kLargeSlots)) {
    free_.push(slots_.emplace_back(workshop, slot_size_, small));
  }
  add_thread();
}

void Dispatcher::add_thread() {
  threads_.reserve(threads_.size() + 1);
  threads_.push_back(start_thread(Cpus::of_process(), [this] { serve(); }));
}

Dispatcher::~Dispatcher() {
  Lock lock(mutex_);
  stopping_ = true;
  idle_.wake_all(lock);
}

bool Dispatcher::put_in_inbox(Request& request) {
  request.shape = request.work.rows->shape();
  request.given = request.settled = 0;
  Request* newest = inbox_.load(std::memory_order_relaxed);
  do {
    request.next = newest;
  } while (!inbox_.compare_exchange_weak(newest, &request));
  return newest == nullptr;
}

void Dispatcher::submit(Request& request) {
  // For a request that is there already, a thread has been woken or will come when a slot is free.
  if (!put_in_inbox(request) || !is_open_) return;
  Lock lock = lock_briefly(mutex_);
  pass_on(lock);
}

void Dispatcher::help(Request* request) {
  if (!has_thread_data()) return request == nullptr ? void() : submit(*request);
  if (request != nullptr) put_in_inbox(*request);
  if (!is_open_) return;
  Lock lock = lock_briefly(mutex_);
  if (can_launch()) land(launch(lock));
}

void Dispatcher::run(AwaitedRequest& request) {
  // The callers of small requests may be many, and need each other's CPUs.
  const bool spins = portioner_.is_middling(request.work.count);
  help(&request);
  request.wait(spins ? kLastChunksSpin : std::chrono::microseconds{});
}

void Dispatcher::empty_inbox() {
  List<Request> arrived;
  for (Request* request = inbox_.exchange(nullptr); request != nullptr;) {
    ++demand_.requests;
    demand_.waiting += request->work.count;
    demand_.rows += request->work.count;
    arrived.push_front(*std::exchange(request, request->next));
  }
  waiting_.append(arrived);
}

// When a chunk lands, its callers come back one by one. If the first few took every free slot, the
// rest would wait a whole trip. So chunks that are not full are launched at intervals.
void Dispatcher::wait_for_turn(Lock& lock) {
  if (track_ != Track::kSmall || free_.size() == slots_.size() ||
      demand_.waiting >= slot_size_.rows)
    return;
  const Clock::time_point turn = last_launch_ + usual_trip_ / (2 * slots_.size());
  lock.unlock();
  yield_until(turn);
  lock_briefly(lock);
  empty_inbox();
}

void Dispatcher::pass_on(Lock& lock) {
  is_open_ = !free_.empty() && !is_filling_;
  idle_.wake(lock, has_work() ? 1 : 0);
}

void Dispatcher::end_filling(Lock& lock) {
  is_filling_ = false;
  pass_on(lock);
}

Slot& Dispatcher::launch(Lock& lock) {
  is_filling_ = true;
  is_open_ = false;
  empty_inbox();
  wait_for_turn(lock);
  const Portion portion = portioner_.next(demand_);
  Slot& slot = free_.pop();
  slot.manifest.fill(waiting_, {std::min(portion.rows, slot_size_.rows), slot_size_.input_bytes()});
  demand_.waiting -= slot.manifest.count;
  slot.filled_at = last_launch_ = Clock::now();
  slot.is_soon_over = portion.is_soon_over;
  if (portion.goes_first) {
    lock.unlock();
  } else {
    end_filling(lock);
  }

  slot.launch(slot.manifest.kernels.value_or(portion.kernels), portion.depth);
  if (portion.goes_first) {
    yield_until(Clock::now() + kHeadStart);
    lock_briefly(lock);
    end_filling(lock);
  }
  return slot;
}

// Frees the slot, and returns the requests that are now settled.
List<Request> Dispatcher::settle(Slot& slot, Error error) {
  List<Request> settled;
  size_t settled_rows = 0;
  Lock lock(mutex_, std::defer_lock);
  for (const Range& range : slot.manifest.ranges) {
    Request& request = *range.request;
    const bool is_in_other_chunks = range.count < request.work.count;
    if (is_in_other_chunks && !lock) lock_briefly(lock);
    // A shortage in one chunk must not hide that another lost the device.
    if (error.failed() && (!request.error.failed() || workshop_.device.loss().failed())) {
      request.error = error;
    }
    request.detours += range.detours;
    request.settled += range.count;
    if (request.settled < request.work.count) continue;
    settled_rows += request.work.count;
    settled.push(request);
  }
  if (!lock) lock_briefly(lock);
  demand_.requests -= settled.size();
  demand_.rows -= settled_rows;
  const Clock::duration trip =
      std::min<Clock::duration>(Clock::now() - slot.filled_at, kSmallChunkSpin);
  usual_trip_ += (trip - usual_trip_) / 8;
  free_.push(slot);
  pass_on(lock);
  return settled;
}

void Dispatcher::land(Slot& slot) {
  const Error error = slot.land(slot.is_soon_over ? kSmallChunkSpin : std::chrono::microseconds{});
  List<Task> tasks;
  for (List<Request> settled = settle(slot, error); !settled.empty();)
    settled.pop().on_settled(tasks);
  workshop_.pool.post(tasks);
}

void Dispatcher::serve() {
  for (Lock lock(mutex_);;) {
    idle_.wait(lock, [this] { return stopping_ || has_work(); });
    if (stopping_) return;
    // Launching comes first: that is what keeps the device busy.
    if (can_launch()) {
      Slot& slot = launch(lock);
      lock_briefly(lock);
      flying_.push(slot);
    } else {
      Slot& slot = flying_.pop();
      pass_on(lock);
      land(slot);
      lock_briefly(lock);
    }
  }
}

}  // namespace k1b
