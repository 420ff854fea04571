#include "programs/shared/row.h"

#include <sodium/utils.h>

namespace k1b::client {

void append_hex(std::span<const uint8_t> bytes, std::string& text) {
  const size_t start = text.size();
  text.resize(start + 2 * bytes.size());  // The terminator lands on the string's own.
  sodium_bin2hex(&text[start], 2 * bytes.size() + 1, bytes.data(), bytes.size());
}

std::string to_hex(std::span<const uint8_t> bytes) {
  std::string text;
  append_hex(bytes, text);
  return text;
}

bool from_hex(std::string_view text, Bytes& bytes) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  bytes.resize(text.size() / 2);
  if (bytes.empty()) return text.empty();
  return sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, nullptr,
                        nullptr) == 0;
}

}  // namespace k1b::client
