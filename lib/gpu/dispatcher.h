// Fills a set of slots from all the requests that wait for them. docs/architecture.md follows a row
// through it.
#pragma once

#include <deque>

#include "lib/base/waiting_room.h"
#include "lib/gpu/portion.h"
#include "lib/gpu/slot.h"

namespace k1b {

class Dispatcher {
 public:
  // Starts one thread, which sleeps while there is nothing to do.
  Dispatcher(Workshop& workshop, Track track);
  ~Dispatcher();
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  void add_thread();

  // Never blocks.
  void submit(Request& request);

  // For a thread that is about to wait. If rows and a slot are there, it takes one chunk to the
  // device and back, which spares it two wake-ups. It submits `request` first, unless that is null.
  void help(Request* request);

  // Submits, helps and waits.
  void run(AwaitedRequest& request);

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  // Returns whether the inbox was empty.
  bool put_in_inbox(Request& request);

  // These need the lock.
  bool can_launch() const { return is_open_ && (!waiting_.empty() || inbox_ != nullptr); }
  bool has_work() const { return can_launch() || !flying_.empty(); }
  void empty_inbox();
  void wait_for_turn(Lock& lock);

  // These release it. `pass_on` wakes a thread if there is work for one.
  void pass_on(Lock& lock);
  void end_filling(Lock& lock);
  Slot& launch(Lock& lock);

  List<Request> settle(Slot& slot, Error error);
  void land(Slot& slot);
  void serve();

  Workshop& workshop_;
  const Track track_;
  const SlotSize slot_size_;
  const Portioner portioner_;
  std::deque<Slot> slots_;

  // Hundreds of threads submit, so that takes no lock. A submitter writes the inbox and then reads
  // `is_open_`, and whoever opens it does the reverse, so one of them sees the other.
  alignas(64) std::atomic<Request*> inbox_ = nullptr;  // The newest first.
  alignas(64) std::atomic<bool> is_open_ = true;       // A slot is free, and nobody is filling one.

  alignas(64) std::mutex mutex_;
  WaitingRoom idle_;
  List<Request> waiting_;  // Those with rows that are in no chunk yet.
  Demand demand_;          // Of the requests that have left the inbox.
  List<Slot> free_;
  List<Slot> flying_;  // Launched, with no thread waiting for them yet.
  bool is_filling_ = false;
  Clock::time_point last_launch_;
  Clock::duration usual_trip_{};
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace k1b
