// Canonical RLP, as in appendix B of Ethereum's Yellow Paper.
#pragma once

#include "k1batch.h"
#include "math/portable.h"

namespace k1b::ethereum {

using Bytes = k1b_bytes;

// Needs at least so many.
K1B_INLINE Bytes after(Bytes bytes, size_t count) {
  return {bytes.data + count, bytes.size - count};
}

constexpr uint8_t kStringBase = 0x80;
constexpr uint8_t kListBase = 0xc0;
constexpr size_t kMaxShortSize = 55;

struct Item {
  bool is_list;
  Bytes content;

  // An integer is big-endian, with no zero byte in front.
  K1B_INLINE bool is_integer(size_t max_size) const {
    return !is_list && content.size <= max_size && (content.size == 0 || content.data[0] != 0);
  }
  K1B_INLINE bool is_string(size_t size) const { return !is_list && content.size == size; }
};

K1B_INLINE bool starts_with_list(Bytes bytes) {
  return bytes.size > 0 && bytes.data[0] >= kListBase;
}

// Takes the first item off `rest`. Fails if it is cut short, or has a shorter encoding.
[[nodiscard]] K1B_ALWAYS_INLINE bool take_item(Bytes& rest, Item& item) {
  if (rest.size == 0) return false;
  const uint8_t first = rest.data[0];
  item.is_list = first >= kListBase;
  size_t start = 0;
  size_t size = 1;
  if (first >= kStringBase) {
    start = 1;
    size = static_cast<size_t>(first - (item.is_list ? kListBase : kStringBase));
    if (size > kMaxShortSize) {
      start += size - kMaxShortSize;
      if (rest.size < start || rest.data[1] == 0) return false;
      size = 0;
      K1B_NO_UNROLL
      for (size_t i = 1; i < start; ++i) size = size << 8 | rest.data[i];
      if (size <= kMaxShortSize) return false;
    }
    if (size > rest.size - start) return false;
    if (!item.is_list && size == 1 && rest.data[1] < kStringBase) return false;
  }
  item.content = {rest.data + start, size};
  rest = after(rest, start + size);
  return true;
}

// The same for bytes that have been checked. If the caller has changed them since, it may take all
// that is left, so a loop over it always ends.
K1B_INLINE Item next_item(Bytes& rest) {
  Item item{};
  if (!take_item(rest, item)) rest = {};
  return item;
}

// Replaces `bytes` with their content, if they are one list and no more.
K1B_INLINE bool open_list(Bytes& bytes) {
  Item list{};
  if (!take_item(bytes, list) || !list.is_list || bytes.size != 0) return false;
  bytes = list.content;
  return true;
}

// A few bytes of RLP that are not in the input. Zeros follow them.
struct Snippet {
  uint8_t data[16] = {};
  uint8_t size = 0;

  K1B_INLINE void put_byte(size_t byte) { data[size++] = static_cast<uint8_t>(byte); }

  K1B_INLINE void put_integer(uint64_t value) {
    if (value == 0 || value >= kStringBase) put_byte(kStringBase + digits_of(value));
    put_digits(value);
  }

  K1B_INLINE void put_list_header(size_t content_size) {
    if (content_size <= kMaxShortSize) return put_byte(kListBase + content_size);
    put_byte(kListBase + kMaxShortSize + digits_of(content_size));
    put_digits(content_size);
  }

 private:
  static K1B_INLINE size_t digits_of(uint64_t value) {
    size_t count = 0;
    for (; value != 0; value >>= 8) ++count;
    return count;
  }

  K1B_INLINE void put_digits(uint64_t value) {
    for (size_t i = digits_of(value); i-- > 0;) put_byte(value >> (8 * i));
  }
};

}  // namespace k1b::ethereum
