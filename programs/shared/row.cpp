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
  for (const std::string_view prefix : {"0x", "0X", R"(\x)", R"(\\x)"}) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    break;
  }
  bytes.resize(text.size() / 2);
  if (bytes.empty()) return text.empty();
  return sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, nullptr,
                        nullptr) == 0;
}

}  // namespace k1b::client
