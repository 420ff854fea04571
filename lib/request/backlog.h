// A track's requests, from their arrival until the last of their rows has its result. This is how
// requests come to share a launch on the GPU, and a vector on the CPU.
#pragma once

#include "lib/request/manifest.h"

namespace k1b {

// The requests that are not settled.
struct Demand {
  size_t rows = 0;
  size_t waiting = 0;  // The rows that are in no chunk yet.
};

// Its owner has a mutex, which guards all but `arrive`.
class Backlog {
 public:
  // Takes no lock, since hundreds of threads may call it. Returns false if an earlier arrival is
  // still unseen: whoever attends to that one will see this one too.
  bool arrive(Request& request);

  bool has_waiting() const { return !waiting_.empty() || inbox_ != nullptr; }

  // With all that have arrived.
  const Demand& demand();

  // Needs the demand to have a waiting row.
  void fill(Manifest& manifest, const Capacity& capacity);

  // Counts a chunk's rows as done, and returns the requests that this settles. An error replaces an
  // earlier one only if it `is_final`. It takes the lock as late as it can, and leaves it locked.
  List<Request> settle(const Manifest& manifest, Error error, bool is_final,
                       std::unique_lock<std::mutex>& lock);

 private:
  alignas(64) std::atomic<Request*> inbox_ = nullptr;  // The newest first.
  alignas(64) List<Request> waiting_;                  // Those with rows that are in no chunk yet.
  Demand demand_;                                      // Of those that have left the inbox.
};

// Hands settled requests back. Needs no lock to be held.
void hand_back(List<Request> settled, ThreadPool& pool);

}  // namespace k1b
