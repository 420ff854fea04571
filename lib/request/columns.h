// The rows of the blocking calls: columns in the caller's memory.
#pragma once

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

  k1b_bytes message_at(size_t i) const { return {item(message, i), message_size}; }
  Extra extra(size_t first, size_t last) const {
    const Extra each = annexing(long_message_size(message_size));
    return {.annexed = (last - first) * each.annexed, .longest = each.longest};
  }
};

// The same with messages that lie anywhere.
struct MessageColumns {
  const k1b_bytes* messages;
  k1b_in signature, key;

  static RowShape shape() { return kSchnorrShape; }
  void pack(size_t i, uint8_t* row) const {
    prefetch_items(i + kRowsAhead, signature, key);
    const k1b_bytes message = message_at(i);
    pack_schnorr(row, message.data, message.size, item(signature, i), item(key, i));
  }

  k1b_bytes message_at(size_t i) const {
    return {messages[i].data, std::min<size_t>(messages[i].size, K1B_MAX_MESSAGE_SIZE)};
  }
  Extra extra(size_t first, size_t last) const {
    Extra sum;
    for (size_t i = first; i < last; ++i)
      sum = sum + annexing(long_message_size(message_at(i).size));
    return sum;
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
    if constexpr (kHasMessages) return columns_.extra(first, last);
    return {};
  }

  k1b_bytes outside([[maybe_unused]] size_t row) const override {
    if constexpr (kHasMessages) return columns_.message_at(row);
    return {};
  }

 private:
  static constexpr bool kHasMessages = requires { &Columns::message_at; };

  Columns columns_;
};

}  // namespace k1b
