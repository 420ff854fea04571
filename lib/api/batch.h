// A batch: rows that any thread adds, and a request that outlives the call that submits it.
#pragma once

#include <condition_variable>

#include "lib/api/row_store.h"
#include "lib/context/context.h"

namespace k1b {

// Whether this thread is running a batch's callback.
bool is_in_callback();

}  // namespace k1b

struct k1b_batch final : k1b::Request, k1b::Task {
 public:
  using Callback = void (*)(void* user, k1b_status status);

  explicit k1b_batch(k1b_context& context);

  // Calls add_row(store), and passes on what it returns or throws.
  template <class AddRow>
  size_t add(AddRow add_row) {
    check_process();
    const k1b::RowStore::Pass pass(store_);
    try {
      k1b::require(pass.admitted(), K1B_ERROR_BATCH_IN_FLIGHT);
      if (status_.load(std::memory_order_relaxed) != K1B_ERROR_BATCH_NOT_FINISHED) {
        status_ = K1B_ERROR_BATCH_NOT_FINISHED;
      }
      return add_row(store_);
    } catch (...) {
      note_failed_add();
      throw;
    }
  }

  size_t hash_width() const { return context_.hash_width(); }
  void note_failed_add() { lacks_a_row_ = true; }

  void clear();
  void submit(Callback done, void* user);
  k1b_status wait() noexcept;

  // Returns why the row is invalid, if it is.
  k1b_reason result(size_t row, uint8_t* key, uint8_t* address) const;

  // In place of the destructor.
  void destroy() noexcept;

 private:
  using Lock = std::unique_lock<std::mutex>;

  // Room for one result of each row. It is not cleared, so a submit touches none of it.
  template <class Item>
  struct Room {
    std::unique_ptr<Item[]> items;
    size_t size = 0;

    Item* hold(size_t count) {
      if (count > size) *this = {std::make_unique_for_overwrite<Item[]>(count), count};
      return items.get();
    }
  };

  ~k1b_batch() = default;

  void check_process() const { k1b::require(!birthplace_.is_inherited(), K1B_ERROR_FORKED); }
  k1b::Outputs make_room_for_results();
  bool is_idle() const { return !in_flight_ && !in_callback_; }
  bool is_unused() const { return is_idle() && waiters_ == 0; }
  void start();
  void leave(Lock& lock);
  void on_settled(k1b::List<k1b::Task>& tasks) noexcept override;
  void run() noexcept override;

  k1b_context& context_;
  const k1b::Birthplace birthplace_{};
  std::atomic<k1b_status> status_ = K1B_ERROR_BATCH_NOT_FINISHED;
  std::atomic<bool> lacks_a_row_ = false;

  // These and `work` change only while the store is closed, so a pass also admits a reader.
  Room<uint8_t> valid_;
  Room<k1b::Key65> keys_;  // These two only for a batch with recoveries.
  Room<k1b::Address> addresses_;

  std::mutex mutex_;
  std::condition_variable became_idle_;
  Callback done_ = nullptr;
  void* user_ = nullptr;
  bool in_flight_ = false;    // From a submit until its results can be read.
  bool in_callback_ = false;  // A submit made meanwhile starts when this ends.
  bool is_orphan_ = false;    // Destroyed from a callback, so the last to leave it frees it.
  size_t waiters_ = 0;        // Threads inside `wait`.

  k1b::RowStore store_;  // Closed while it is in flight.
};
