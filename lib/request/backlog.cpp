#include "lib/request/backlog.h"

namespace k1b {

bool Backlog::arrive(Request& request) {
  request.shape = request.work.rows->shape();
  request.given = request.settled = 0;
  request.is_settled.store(false, std::memory_order_relaxed);
  Request* newest = inbox_.load(std::memory_order_relaxed);
  do {
    request.next = newest;
  } while (!inbox_.compare_exchange_weak(newest, &request));
  return newest == nullptr;
}

const Demand& Backlog::demand() {
  List<Request> arrived;
  for (Request* request = inbox_.exchange(nullptr); request != nullptr;) {
    demand_.waiting += request->work.count;
    demand_.rows += request->work.count;
    arrived.push_front(*std::exchange(request, request->next));
  }
  waiting_.append(arrived);
  return demand_;
}

void Backlog::fill(Manifest& manifest, const Capacity& capacity) {
  manifest.fill(waiting_, capacity);
  demand_.waiting -= manifest.count;
}

List<Request> Backlog::settle(const Manifest& manifest, Error error, bool is_final,
                              std::unique_lock<std::mutex>& lock) {
  List<Request> settled;
  size_t settled_rows = 0;
  for (const Range& range : manifest.ranges) {
    Request& request = *range.request;
    const bool is_in_other_chunks = range.count < request.work.count;
    if (is_in_other_chunks && !lock) lock_briefly(lock);
    if (error.failed() && (is_final || !request.error.failed())) request.error = error;
    request.detours += range.detours;
    request.settled += range.count;
    if (request.settled < request.work.count) continue;
    request.is_settled.store(true, std::memory_order_relaxed);
    settled_rows += request.work.count;
    settled.push(request);
  }
  if (!lock) lock_briefly(lock);
  demand_.rows -= settled_rows;
  return settled;
}

void hand_back(List<Request> settled, ThreadPool& pool) {
  List<Task> tasks;
  while (!settled.empty()) settled.pop().on_settled(tasks);
  pool.post(tasks);
}

}  // namespace k1b
