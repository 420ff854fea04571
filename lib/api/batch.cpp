#include "lib/api/batch.h"

using k1b::Error;
using k1b::require;

namespace {

// The batch whose callback this thread is running.
thread_local const k1b_batch* calling_back = nullptr;

}  // namespace

bool k1b::is_in_callback() { return calling_back != nullptr; }

k1b_batch::k1b_batch(k1b_context& context) : context_(context) {
  require(!context.is_inherited(), K1B_ERROR_FORKED);
  context.pool().prepare_for_tasks();
}

void k1b_batch::clear() {
  check_process();
  const std::lock_guard lock(mutex_);
  require(!in_flight_, K1B_ERROR_BATCH_IN_FLIGHT);
  store_.close();
  status_ = K1B_ERROR_BATCH_NOT_FINISHED;
  lacks_a_row_ = false;
  store_.clear();
  store_.open();
}

k1b::Outputs k1b_batch::make_room_for_results() {
  const size_t count = store_.count();
  const bool recovers = store_.shape().checks.has(k1b::Check::kRecover);
  const Results* old = results_;
  if (old == nullptr || old->valid.size() < count || (recovers && old->keys.empty())) {
    const size_t rows = std::bit_ceil(std::max(count, old == nullptr ? 1 : old->valid.size()));
    const size_t keys = recovers || (old != nullptr && !old->keys.empty()) ? rows : 0;
    results_ = &all_results_.emplace_front(Results{std::vector<uint8_t>(rows),
                                                   std::vector<k1b::Key65>(keys),
                                                   std::vector<k1b::Address>(keys)});
  }
  Results& results = all_results_.front();
  if (!recovers) return {results.valid.data()};
  return {results.valid.data(),
          {results.keys.data(), sizeof(k1b::Key65)},
          {results.addresses.data(), sizeof(k1b::Address)}};
}

void k1b_batch::submit(Callback done, void* user) {
  check_process();
  std::unique_lock lock(mutex_);
  require(!in_flight_, K1B_ERROR_BATCH_IN_FLIGHT);
  store_.close();
  status_ = K1B_ERROR_BATCH_NOT_FINISHED;
  const Error refusal = k1b::error_of([&] {
    require(!lacks_a_row_, K1B_ERROR_BATCH_LACKS_A_ROW);
    work = {&store_, store_.count(), make_room_for_results()};
  });
  if (refusal.failed()) store_.open();
  refusal.throw_if_failed();
  result_count_ = work.count;
  done_ = done;
  user_ = user;
  in_flight_ = true;
  if (in_callback_) return;
  lock.unlock();
  start();
}

void k1b_batch::start() {
  k1b_context& context = context_;  // The batch may be gone as soon as it is handed on.
  if (work.count > 0 && context.submit(*this)) return;
  k1b::List<k1b::Task> just_this;
  just_this.push(*this);
  context.pool().post(just_this);
}

void k1b_batch::on_settled(k1b::List<k1b::Task>& tasks) noexcept {
  if (error.failed() || done_ != nullptr) return tasks.push(*this);
  run();
}

// Ends a flight.
void k1b_batch::run() noexcept {
  const k1b_status status = work.count == 0 ? K1B_OK : context_.finish(*this).status;
  std::unique_lock lock(mutex_);
  status_ = status;
  in_flight_ = false;
  store_.open();
  if (const Callback done = done_) {
    void* const user = user_;
    in_callback_ = true;
    lock.unlock();
    calling_back = this;
    k1b::error_of([&] { done(user, status); });
    calling_back = nullptr;
    lock.lock();
    in_callback_ = false;
  }
  if (in_flight_) {
    lock.unlock();
    start();
  } else if (is_orphan_) {
    std::atomic<size_t>& orphans = context_.orphans;
    lock.unlock();
    delete this;
    --orphans;
  } else {
    became_idle_.notify_all();
  }
}

k1b_status k1b_batch::wait() {
  check_process();
  std::unique_lock lock(mutex_);
  if (k1b::is_in_callback()) {
    // The work that it would wait for may need this very thread.
    require(!in_flight_, K1B_ERROR_BATCH_IN_FLIGHT);
    return status_;
  }
  if (in_flight_) {
    lock.unlock();
    context_.help();
    lock.lock();
  }
  became_idle_.wait(lock, [this] { return is_idle(); });
  return status_;
}

void k1b_batch::result(size_t row, uint8_t& valid, uint8_t* key, uint8_t* address) const {
  check_process();
  Error{status_}.throw_if_failed();
  require(row < result_count_, K1B_ERROR_NO_SUCH_ROW);
  const Results& results = *results_;
  valid = results.valid[row];
  const bool recovered = (key != nullptr || address != nullptr) && row < results.keys.size() &&
                         store_.check_of(row) == k1b::Check::kRecover;
  const auto put = [&](uint8_t* destination, const auto& items) {
    if (destination == nullptr) return;
    const auto item = recovered ? items[row] : std::decay_t<decltype(items[0])>{};
    std::memcpy(destination, &item, sizeof item);
  };
  put(key, results.keys);
  put(address, results.addresses);
}

void k1b_batch::destroy() {
  if (birthplace_.is_inherited()) return;
  std::unique_lock lock(mutex_);
  if (k1b::is_in_callback() && !is_idle()) {
    is_orphan_ = true;
    ++context_.orphans;
    return;
  }
  became_idle_.wait(lock, [this] { return is_idle(); });
  lock.unlock();
  delete this;
}
