#include "lib/cpu/cpu_track.h"

namespace k1b {
namespace {

// Long messages hold up all who share their pass. These take as long to hash as a full pass takes.
constexpr size_t kPassBytes = 256 << 10;

// Waking a thread takes microseconds, so a turn wakes only some, and those wake the rest.
constexpr size_t kMostWoken = 8;

}  // namespace

CpuTrack::CpuTrack(Cpu& cpu, ThreadPool& pool) : cpu_(cpu), pool_(pool) {
  while (turns_.size() < pool.size()) idle_.push(turns_.emplace_back(*this));
}

void CpuTrack::submit(Request& request) {
  if (!backlog_.arrive(request) || !has_idle_turn_) return;
  Lock lock = lock_briefly(mutex_);
  post_turns(lock, 1, false);
}

void CpuTrack::post_turns(Lock& lock, size_t count, bool from_turn) {
  const List<Task> turns = idle_.take(count);
  has_idle_turn_ = !idle_.empty();
  lock.unlock();
  pool_.post_long(turns, from_turn);
}

void CpuTrack::take(Turn& turn) {
  Lock lock = lock_briefly(mutex_);
  List<Request> settled;
  if (const Demand& demand = backlog_.demand(); demand.waiting > 0) {
    const size_t rows = cpu_.grain().slice(demand.rows, turns_.size());
    backlog_.fill(turn.manifest, {rows, kPassBytes});
    const size_t passes_left = (demand.waiting + turn.manifest.count - 1) / turn.manifest.count;
    post_turns(lock, std::min(passes_left, kMostWoken), false);
    const Error error = cpu_.settle(cpu_.run_pass(turn.manifest.ranges, turn.manifest.count));
    settled = backlog_.settle(turn.manifest, error, false, lock);
  }
  idle_.push_front(turn);
  has_idle_turn_ = true;
  post_turns(lock, backlog_.has_waiting() ? 1 : 0, true);
  hand_back(settled, pool_);
}

}  // namespace k1b
