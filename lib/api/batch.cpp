#include "lib/api/batch.h"

#include "lib/base/floating_point.h"
#include "lib/base/thread.h"

using k1b::Error;
using k1b::require;

namespace {

// The batch whose callback this thread is running.
thread_local const k1b_batch* calling_back = nullptr;

}  // namespace

bool k1b::is_in_callback() { return has_thread_data() && calling_back != nullptr; }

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
  if (!store_.shape().checks.has(k1b::Check::kRecover)) return {valid_.hold(count)};
  return {valid_.hold(count),
          {keys_.hold(count), sizeof(k1b::Key65)},
          {addresses_.hold(count), sizeof(k1b::Address)}};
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
  done_ = done;
  user_ = user;
  in_flight_ = true;
  if (in_callback_) return;
  lock.unlock();
  start();
}

void k1b_batch::start() {
  k1b_context& context = context_;  // The batch may be gone as soon as it is handed on.
  if (work.count > 0) return context.submit(*this);
  k1b::List<k1b::Task> just_this;
  just_this.push(*this);
  context.pool().post(just_this);
}

void k1b_batch::on_settled(k1b::List<k1b::Task>& tasks) noexcept {
  if (context_.falls_back(*this)) return;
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
    k1b::error_of([&] {
      const k1b::DefaultFloatingPoint restored;  // Whatever the callback does to it.
      done(user, status);
    });
    calling_back = nullptr;
    lock.lock();
    in_callback_ = false;
  }
  if (!in_flight_) return leave(lock);
  lock.unlock();
  start();
}

// Comes last for a flight or a wait. The batch may be gone afterwards.
void k1b_batch::leave(Lock& lock) {
  if (!is_orphan_ || !is_unused()) return became_idle_.notify_all();
  std::atomic<size_t>& orphans = context_.orphans;
  lock.unlock();
  delete this;
  --orphans;
}

k1b_status k1b_batch::wait() noexcept {
  if (birthplace_.is_inherited()) return K1B_ERROR_FORKED;
  Lock lock(mutex_);
  // The work that a callback would wait for may need its very thread.
  if (k1b::is_in_callback()) return in_flight_ ? K1B_ERROR_BATCH_IN_FLIGHT : status_.load();
  ++waiters_;
  if (in_flight_) {
    lock.unlock();
    k1b::with_enough_stack([this] { context_.help(*this); });
    lock.lock();
  }
  became_idle_.wait(lock, [this] { return is_idle(); });
  const k1b_status status = status_;
  --waiters_;
  leave(lock);
  return status;
}

k1b_reason k1b_batch::result(size_t row, uint8_t* key, uint8_t* address) const {
  check_process();
  const k1b::RowStore::Pass pass(store_);
  require(pass.admitted(), K1B_ERROR_BATCH_NOT_FINISHED);
  Error{status_}.throw_if_failed();
  require(row < work.count, K1B_ERROR_NO_SUCH_ROW);
  const auto put = [&]<class Item>(uint8_t* destination, const Room<Item>& room) {
    if (destination == nullptr) return;
    const Item item = store_.check_of(row) == k1b::Check::kRecover ? room.items[row] : Item{};
    std::memcpy(destination, &item, sizeof item);
  };
  put(key, keys_);
  put(address, addresses_);
  return valid_.items[row] == 1 ? k1b_reason{K1B_REASON_NONE} : store_.reason_against(row);
}

void k1b_batch::destroy() noexcept {
  if (birthplace_.is_inherited()) return;
  Lock lock(mutex_);
  if (k1b::is_in_callback() && !is_unused()) {
    is_orphan_ = true;
    ++context_.orphans;
    return;
  }
  became_idle_.wait(lock, [this] { return is_unused(); });
  lock.unlock();
  delete this;
}
