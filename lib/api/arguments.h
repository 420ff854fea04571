// The checks on a call's arguments, made before anything is written.
#pragma once

#include "lib/base/streaming.h"
#include "lib/base/thread_pool.h"
#include "lib/ethereum/items.h"
#include "lib/request/columns.h"

namespace k1b {

// Each check passes its argument on, and notes the first refusal. None throws, and none reads the
// caller's memory after a refusal.
class Arguments {
 public:
  // The pool helps with checks that read every row.
  explicit Arguments(size_t count, ThreadPool* pool = nullptr) : count_(count), pool_(pool) {}

  k1b_status refusal() const { return refusal_; }

  void expect(bool condition, k1b_status otherwise) {
    if (!condition && refusal_ == K1B_OK) refusal_ = otherwise;
  }

  k1b_in input(const k1b_in& in, size_t item_size) {
    if (item_size > 0) check_extent(in.base, in.stride, item_size);
    return in;
  }

  // Checks the keys too, to which many languages give no address if all are empty. A size that all
  // rows share is read once and kept here, so that it cannot change between its uses.
  k1b_in key_sizes(const k1b_in& keys, const k1b_in& sizes) {
    input(sizes, sizeof(uint32_t));
    if (!may_read()) return sizes;
    bool all_empty = keys.base == nullptr;
    for (size_t row = 0; all_empty && row < count_; ++row) all_empty = key_size_at(sizes, row) == 0;
    input(keys, all_empty ? 0 : 65);
    if (!all_empty && sizes.stride != 0) return sizes;
    shared_key_size_ = all_empty ? 0 : key_size_at(sizes, 0);
    return {&shared_key_size_, 0};
  }

  // Items of any length, from offsets[i] to offsets[i + 1].
  ethereum::Items ragged_input(const uint8_t* bytes, const uint64_t* offsets) {
    check_extent(offsets, sizeof *offsets, 2 * sizeof *offsets);
    if (!may_read()) return {};
    const ethereum::Items items = {nullptr, bytes, offsets, offsets[0], offsets[count_]};
    expect(items.start <= items.end, K1B_ERROR_BAD_OFFSETS);
    expect_each(
        offsets, [](const uint64_t* each) { return each[0] <= each[1]; }, K1B_ERROR_BAD_OFFSETS);
    if (items.end > items.start) check_extent(bytes, 0, items.end);
    return items;
  }

  const k1b_bytes* scattered_input(const k1b_bytes* items) {
    check_extent(items, sizeof *items, sizeof *items);
    expect_each(
        items, [](const k1b_bytes* each) { return each->data != nullptr || each->size == 0; },
        K1B_ERROR_NULL_POINTER);
    return items;
  }

  const k1b_bytes* messages(const k1b_bytes* items) {
    expect_each(
        scattered_input(items),
        [](const k1b_bytes* each) { return each->size <= K1B_MAX_MESSAGE_SIZE; },
        K1B_ERROR_MESSAGE_TOO_LONG);
    return items;
  }

  k1b_out optional_output(const k1b_out& out, size_t item_size) {
    if (out.base != nullptr) {
      expect(out.stride >= item_size, K1B_ERROR_SHORT_STRIDE);
      check_extent(out.base, out.stride, item_size);
    }
    return out;
  }

  uint8_t* verdicts(uint8_t* valid) {
    check_extent(valid, 1, 1);
    return valid;
  }

  bool rejects(k1b_high_s high_s) {
    expect(high_s == K1B_HIGH_S_ACCEPT || high_s == K1B_HIGH_S_REJECT, K1B_ERROR_HIGH_S_RULE);
    return high_s == K1B_HIGH_S_REJECT;
  }

 private:
  bool may_read() const { return count_ > 0 && refusal_ == K1B_OK; }

  template <class Item, class Test>
  void expect_each(const Item* items, Test test, k1b_status otherwise) {
    if (!may_read()) return;
    std::atomic<bool> all_pass = true;
    for_slices(pool_, count_, {65536}, [&](size_t first, size_t last) {
      bool pass = true;
      for (size_t i = first; i < last; ++i) {
        prefetch_item(items, sizeof *items, i + 8 * kRowsAhead);
        pass &= test(items + i);
      }
      if (!pass) all_pass = false;
    });
    expect(all_pass, otherwise);
  }

  void check_extent(const void* base, size_t stride, size_t item_size) {
    if (count_ == 0) return;
    expect(base != nullptr, K1B_ERROR_NULL_POINTER);
    ptrdiff_t extent = 0;
    uintptr_t end = 0;
    expect(!__builtin_mul_overflow(count_ - 1, stride, &extent) &&
               !__builtin_add_overflow(extent, item_size, &extent) &&
               !__builtin_add_overflow(reinterpret_cast<uintptr_t>(base), extent, &end),
           K1B_ERROR_SIZE_OVERFLOW);
  }

  size_t count_;
  ThreadPool* pool_;
  k1b_status refusal_ = K1B_OK;
  uint32_t shared_key_size_ = 0;
};

}  // namespace k1b
