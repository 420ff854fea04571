// The rows of the four blocking calls: columns in the caller's memory.
#pragma once

#include <span>

#include "lib/base/streaming.h"
#include "lib/request/packing.h"

namespace k1b {

inline const uint8_t* item(const k1b_in& column, size_t row) {
  return static_cast<const uint8_t*>(column.base) + row * column.stride;
}

// For a column that may have no address, if its items are empty.
inline const uint8_t* item(const k1b_in& column, size_t row, size_t size) {
  return size == 0 ? nullptr : item(column, row);
}

inline uint32_t key_size_at(const k1b_in& sizes, size_t row) {
  uint32_t size = 0;
  std::memcpy(&size, item(sizes, row), sizeof size);
  return size;
}

// Items of any length, between offsets that the caller might change during the call.
struct Ragged {
  const uint8_t* bytes = nullptr;
  const uint64_t* offsets = nullptr;
  uint64_t start = 0, end = 0;  // The first offset and the last, as they were checked.

  // Never outside those two.
  std::span<const uint8_t> operator[](size_t row) const {
    const volatile uint64_t* once = offsets + row;
    const uint64_t first = std::clamp(uint64_t{once[0]}, start, end);
    const uint64_t last = std::clamp(uint64_t{once[1]}, first, end);
    if (first == last) return {};
    return {bytes + first, last - first};
  }
};

template <class... Columns>
[[gnu::always_inline]] inline void prefetch_items(size_t row, const Columns&... columns) {
  (prefetch_item(columns.base, columns.stride, row), ...);
}

struct EcdsaColumns {
  k1b_in digest, signature, key, key_size;
  bool reject_high_s;

  RowShape shape() const {
    return ecdsa_shape(key_size.stride == 0 ? key_size_at(key_size, 0) : 65);
  }
  void pack(size_t i, uint8_t* row) const {
    prefetch_items(i + kRowsAhead, digest, signature, key);
    const uint32_t size = key_size_at(key_size, i);
    pack_ecdsa(row, item(digest, i), item(signature, i), item(key, i, size), size, reject_high_s);
  }
};

struct RecoverColumns {
  k1b_in digest, signature, recovery_id;
  bool reject_high_s;

  static RowShape shape() { return kRecoverShape; }
  void pack(size_t i, uint8_t* row) const {
    prefetch_items(i + kRowsAhead, digest, signature);
    pack_recover(row, item(digest, i), item(signature, i), *item(recovery_id, i), reject_high_s);
  }
};

struct SchnorrColumns {
  k1b_in message;
  size_t message_size;
  k1b_in signature, key;

  static RowShape shape() { return kSchnorrShape; }
  void pack(size_t i, uint8_t* row) const {
    prefetch_items(i + kRowsAhead, message, signature, key);
    pack_schnorr(row, item(message, i, message_size), message_size, item(signature, i),
                 item(key, i));
  }
};

struct TweakColumns {
  k1b_in internal_key, tweak, output_key, parity;

  static RowShape shape() { return kTweakShape; }
  void pack(size_t i, uint8_t* row) const {
    prefetch_items(i + kRowsAhead, internal_key, tweak, output_key);
    pack_tweak(row, item(internal_key, i), item(tweak, i), item(output_key, i), *item(parity, i));
  }
};

// The Rows of one of the structs above. Needs at least one row.
template <class Columns>
class ColumnRows final : public Rows {
 public:
  explicit ColumnRows(const Columns& columns) : columns_(columns) {}

  RowShape shape() const override { return columns_.shape(); }

  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override {
    const Columns columns = columns_;  // A copy that the writes below cannot alias.
    for (size_t i = first; i < last; ++i, destination += stride) columns.pack(i, destination);
  }

  Extra extra([[maybe_unused]] size_t first, [[maybe_unused]] size_t last) const override {
    if constexpr (kHasMessages) {
      const size_t each = Annex::room_for(long_message_size(columns_.message_size));
      return {.annexed = (last - first) * each, .longest = each};
    }
    return {};
  }

  const uint8_t* long_message([[maybe_unused]] size_t row) const override {
    if constexpr (kHasMessages) return item(columns_.message, row);
    return nullptr;
  }

 private:
  static constexpr bool kHasMessages = std::is_same_v<Columns, SchnorrColumns>;

  Columns columns_;
};

}  // namespace k1b
