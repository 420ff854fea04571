// Fills a set of slots from all the requests that wait for them. docs/architecture.md follows a row
// through it.
#pragma once

#include <deque>

#include "lib/gpu/gpu.h"
#include "lib/gpu/slot.h"

namespace k1b {

class Dispatcher {
 public:
  // Starts up to `threads` threads, which sleep while there is nothing to do.
  Dispatcher(Workshop& workshop, Lane lane, size_t threads);
  ~Dispatcher();
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  // Never blocks.
  void submit(Request& request);

  // For a thread that is about to wait. If rows and a slot are there, it takes one chunk to the
  // device and back, which spares it two wake-ups. It submits `request` first, unless that is null.
  void help(Request* request);

 private:
  // A slot that has been filled, and the rows that waited or were in flight at that moment.
  struct Filled {
    Slot& slot;
    size_t demand;
  };

  // These need the lock.
  void enqueue(Request& request);
  bool can_fill() const { return !waiting_.empty() && !free_.empty(); }
  bool has_work() const { return can_fill() || !flying_.empty(); }
  Filled fill();
  List<Request> settle(Slot& slot, Error error);

  // Releases the lock, and wakes a thread if there is work for one.
  void pass_on(std::unique_lock<std::mutex>& lock);

  void launch(const Filled& filled) const;
  void land(Slot& slot);
  void serve();
  void stop();

  Workshop& workshop_;
  const Lane lane_;
  const SlotSize slot_size_;
  std::deque<Slot> slots_;

  std::mutex mutex_;
  std::condition_variable wanted_;
  List<Request> waiting_;  // Those with rows that are in no chunk yet.
  size_t demand_ = 0;      // All rows of the requests that are not settled.
  List<Slot> free_;
  List<Slot> flying_;  // Launched, with no thread waiting for them yet.
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace k1b
