// Canonical RLP, as in appendix B of Ethereum's Yellow Paper.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace k1b::ethereum {

using Bytes = std::span<const uint8_t>;

constexpr uint8_t kStringBase = 0x80;
constexpr uint8_t kListBase = 0xc0;
constexpr size_t kMaxShortSize = 55;

struct Item {
  bool is_list;
  Bytes content;

  // An integer is big-endian, with no zero byte in front.
  bool is_integer(size_t max_size) const {
    return !is_list && content.size() <= max_size && (content.empty() || content[0] != 0);
  }
  bool is_string(size_t size) const { return !is_list && content.size() == size; }
};

// Takes the first item off `rest`. Fails if it is cut short, or has a shorter encoding.
[[gnu::always_inline]] inline bool take_item(Bytes& rest, Item& item) {
  if (rest.empty()) return false;
  const uint8_t first = rest[0];
  item.is_list = first >= kListBase;
  size_t start = 0;
  size_t size = 1;
  if (first >= kStringBase) {
    start = 1;
    size = static_cast<size_t>(first - (item.is_list ? kListBase : kStringBase));
    if (size > kMaxShortSize) {
      start += size - kMaxShortSize;
      if (rest.size() < start || rest[1] == 0) return false;
      size = 0;
      for (const uint8_t byte : rest.subspan(1, start - 1)) size = size << 8 | byte;
      if (size <= kMaxShortSize) return false;
    }
    if (size > rest.size() - start) return false;
    if (!item.is_list && size == 1 && rest[1] < kStringBase) return false;
  }
  item.content = rest.subspan(start, size);
  rest = rest.subspan(start + size);
  return true;
}

// A few bytes of RLP that are not in the input.
class Snippet {
 public:
  Bytes bytes() const { return {bytes_, size_}; }

  // Writes 16 bytes, which is quicker than fewer: its own, and then zeros.
  void copy_to(uint8_t* destination) const { std::memcpy(destination, bytes_, sizeof bytes_); }

  void put_byte(size_t byte) { bytes_[size_++] = static_cast<uint8_t>(byte); }

  void put_integer(uint64_t value) {
    if (value == 0 || value >= kStringBase) put_byte(kStringBase + size_of(value));
    put_digits(value);
  }

  void put_list_header(size_t size) {
    if (size <= kMaxShortSize) return put_byte(kListBase + size);
    put_byte(kListBase + kMaxShortSize + size_of(size));
    put_digits(size);
  }

 private:
  static size_t size_of(uint64_t value) {
    return (static_cast<size_t>(std::bit_width(value)) + 7) / 8;
  }

  void put_digits(uint64_t value) {
    for (size_t i = size_of(value); i-- > 0;) put_byte(value >> (8 * i));
  }

  uint8_t bytes_[16] = {};
  uint8_t size_ = 0;
};

}  // namespace k1b::ethereum
